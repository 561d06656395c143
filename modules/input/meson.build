module_specs += {'input': {
  'sources': files('actions.c', 'bindings.c', 'feed.c', 'module.c', 'names.c', 'rebind.c', 'state.c', 'window.c'),
  'libraries': ['stb'],
}}
