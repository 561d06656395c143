module_specs += {'command-modules': {'sources': files('modules.c')}}
