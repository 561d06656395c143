module_specs += {'archive': {'sources': files('delta.c', 'module.c', 'stream.c', 'undo.c')}}
