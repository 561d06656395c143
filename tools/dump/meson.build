module_specs += {'command-dump': {'sources': files('dump.c')}}
