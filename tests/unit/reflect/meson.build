unit_tests += {'reflect': {'sources': files('reflect.c')}}
