unit_tests += {'tilemap': {'sources': files('levels.c')}}
