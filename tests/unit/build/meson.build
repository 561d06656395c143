unit_tests += {
  'build-builder': {'sources': files('test_builder.c')},
  'build-process': {'sources': files('test_process.c')},
}
