module_specs += {'timers': {'sources': files('ease.c', 'timers.c')}}
