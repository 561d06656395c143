unit_tests += {'window': {'sources': files('window.c')}}
