module_specs += {'fault': {'sources': files('fault.c', 'report.c')}}
