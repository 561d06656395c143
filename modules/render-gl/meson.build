glad = subproject('glad', required: get_option('gl'))
if glad.found()
  module_specs += {'render-gl': {
    'sources': [embed.process(shader_files), files('buffers.c', 'images.c', 'module.c', 'passes.c', 'programs.c')],
    'dependencies': [glad.get_variable('glad_dep')],
  }}
else
  left_out += {'render-gl': 'needs python3-glad'}
endif
