module_specs += {'particles': {'sources': files('emit.c', 'module.c', 'paint.c', 'simulate.c')}}
