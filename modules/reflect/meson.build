module_specs += {'reflect': {
  'sources': files('debug_file.c', 'lines.c', 'reflect.c', 'symbols.c', 'types.c'),
  'libraries': ['libdw'],
  'dependencies': dependency('libelf', include_type: 'system'),
}}
