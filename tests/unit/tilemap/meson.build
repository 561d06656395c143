unit_tests += {'tilemap-levels': {'sources': files('levels.c')}}
