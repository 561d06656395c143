unit_tests += {
  'archive-deltas': {'sources': files('deltas.c')},
  'archive-streams': {'sources': files('streams.c')},
  'archive-undo': {'sources': files('undo.c')},
}
