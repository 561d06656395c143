unit_tests += {'events': {'sources': files('events.c')}}
