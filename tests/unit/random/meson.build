unit_tests += {'random-numbers': {'sources': files('random.c')}}
