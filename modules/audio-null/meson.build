module_specs += {'audio-null': {'sources': files('null.c')}}
