unit_tests += {'timeline': {'sources': files('timeline.c')}}
