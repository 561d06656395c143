module_specs += {'live': {'sources': files('files.c', 'module.c', 'worker.c')}}
