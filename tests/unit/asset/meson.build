unit_tests += {
  'asset-holding': {'sources': files('holding.c', 'notes.c')},
  'asset-loading': {'sources': files('loading.c', 'notes.c')},
}
