module_specs += {'build': {
  'sources': files('cache.c', 'compile.c', 'database.c', 'diagnose.c', 'external.c', 'link.c', 'module.c',
    'preamble.c', 'recipe.c', 'sources.c', 'stamp.c', 'tidy.c'),
  'c_args': ['-DCGLM_FOLDER="@0@"'.format(cglm_folder)],
}}
