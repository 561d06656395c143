window_sources = files('decor.c', 'events.c', 'gl.c', 'keyboard.c', 'mappings.c', 'pace.c', 'pads.c', 'pixels.c',
  'shape.c', 'window.c')
window_libraries = ['glfw3', 'x11', 'xext']
