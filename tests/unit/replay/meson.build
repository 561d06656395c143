unit_tests += {
  'replay-recording': {'sources': files('replay.c')},
  'replay-format': {'sources': files('format.c', '../../../modules/replay/format.c')},
  'replay-places': {'sources': files('places.c')},
}
