view = {'sources': files('font.c', 'image.c', 'root.c', 'screenshot.c', 'view.c'), 'c_args': []}

# It imports what it calls, so it must not call a module that is left out.
if libraries['jansson'].found()
  view += {'sources': view['sources'] + files('animation.c'), 'c_args': ['-DVIEW_ANIMATIONS']}
  if libraries['expat'].found()
    view += {'sources': view['sources'] + files('map.c'), 'c_args': view['c_args'] + ['-DVIEW_MAPS']}
  endif
endif

module_specs += {'view': view}
