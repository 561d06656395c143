module_specs += {'render-gl': {
  'sources': [embed.process(shader_files), files('images.c', 'module.c', 'passes.c', 'programs.c')],
  'dependencies': [subproject('glad').get_variable('glad_dep')],
}}
