module_specs += {'snapshot': {'sources': files('page.c', 'shadow.c', 'snapshot.c')}}
