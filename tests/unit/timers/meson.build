unit_tests += {
  'timers': {'sources': files('timers.c')},
  'timers-ease': {'sources': files('ease.c')},
}
