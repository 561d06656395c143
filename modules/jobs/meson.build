module_specs += {'jobs': {'sources': files('module.c', 'parallel.c', 'queue.c')}}
