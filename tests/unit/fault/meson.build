unit_tests += {'fault': {'sources': files('fault.c')}}
