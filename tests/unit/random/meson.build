unit_tests += {'random': {'sources': files('random.c')}}
