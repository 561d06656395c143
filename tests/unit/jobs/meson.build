unit_tests += {'jobs': {'sources': files('jobs.c')}}
