module_specs += {'render-null': {'sources': files('null.c')}}
