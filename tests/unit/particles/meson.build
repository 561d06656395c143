unit_tests += {'particles': {'sources': files('particles.c')}}
