module_specs += {'ui': {
  'sources': files('field.c', 'focus.c', 'layout.c', 'listen.c', 'module.c', 'paint.c', 'theme.c', 'widgets.c'),
}}
