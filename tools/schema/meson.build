module_specs += {'command-schema': {'sources': files('schema.c')}}
