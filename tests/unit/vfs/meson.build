unit_tests += {
  'vfs-files': {'sources': files('files.c')},
  'vfs-zips': {'sources': files('zips.c'), 'libraries': ['libzip']},
}
