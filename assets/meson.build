# embed.process(files('quad.vert')) makes quad.vert.h, which holds the file as the array quad_vert.
embed = generator(find_program('embed.py'), output: '@PLAINNAME@.h', arguments: ['@INPUT@', '@OUTPUT@'])

placeholder_file = files('placeholder.png')
shader_files = files('shaders/quad.vert', 'shaders/quad.frag')
