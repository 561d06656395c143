unit_tests += {
  'snapshot-shadow': {'sources': files('snapshot.c')},
  'snapshot-pages': {'sources': files('pages.c', '../../../modules/snapshot/page.c')},
}
