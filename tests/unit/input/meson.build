unit_tests += {
  'input-actions': {'sources': files('actions.c')},
  'input-bindings': {'sources': files('bindings.c')},
  'input-replay': {'sources': files('replay.c')},
}
unit_tests += {'input-edges': {'sources': files('edges.c')}}
