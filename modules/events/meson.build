module_specs += {'events': {'sources': files('module.c', 'queue.c', 'subscriptions.c')}}
