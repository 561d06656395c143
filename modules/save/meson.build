module_specs += {'save': {'sources': files('module.c', 'slots.c', 'worlds.c')}}
