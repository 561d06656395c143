unit_tests += {'jobs-threads': {'sources': files('jobs.c')}}
