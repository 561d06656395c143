unit_tests += {'animation': {'sources': files('playing.c')}}
