unit_tests += {'particles-effects': {'sources': files('particles.c')}}
