unit_tests += {
  'serial-damage': {'sources': files('damage.c')},
  'serial-heap': {'sources': files('heap.c')},
  'serial-values': {'sources': files('values.c')},
  'serial-world': {'sources': files('world.c')},
}
