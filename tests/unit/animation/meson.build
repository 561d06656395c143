unit_tests += {'animation-playing': {'sources': files('playing.c')}}
