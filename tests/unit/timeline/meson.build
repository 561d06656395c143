unit_tests += {'timeline-history': {'sources': files('timeline.c')}}
