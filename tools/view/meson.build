module_specs += {'view': {'sources': files('view.c', 'screenshot.c', 'image.c', 'font.c', 'root.c', 'map.c', 'animation.c')}}
