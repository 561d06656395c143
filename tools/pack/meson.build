module_specs += {'command-pack': {
  'sources': files('assets.c', 'binaries.c', 'config.c', 'elf.c', 'licenses.c', 'output.c', 'pack.c', 'zip.c') + tools_common,
  'libraries': ['libzip'],
}}
