module_specs += {'command-settings': {'sources': files('settings.c')}}
