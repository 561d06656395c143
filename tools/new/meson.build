module_specs += {'command-new': {'sources': files('new.c') + tools_common}}
