unit_tests += {
  'timers-firing': {'sources': files('timers.c')},
  'timers-ease': {'sources': files('ease.c')},
}
