unit_tests += {'reflect-dwarf': {'sources': files('reflect.c')}}
