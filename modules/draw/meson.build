module_specs += {'draw': {
  'sources': [embed.process(placeholder_file), files(
    'atlas.c', 'camera.c', 'context.c', 'fills.c', 'image.c', 'kept.c', 'module.c', 'queue.c', 'residency.c',
    'screen.c', 'shaders.c', 'shapes.c', 'sprites.c', 'staging.c', 'submit.c', 'textures.c')],
  'libraries': ['stb'],
}}
