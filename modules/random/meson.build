module_specs += {'random': {'sources': files('random.c')}}
