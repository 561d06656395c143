unit_tests += {'events-bus': {'sources': files('events.c')}}
