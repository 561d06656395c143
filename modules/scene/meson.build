module_specs += {'scene': {
  'sources': files('columns.c', 'entities.c', 'module.c', 'query.c', 'sprites.c', 'stage.c', 'transforms.c', 'voices.c'),
}}
