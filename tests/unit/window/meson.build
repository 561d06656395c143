unit_tests += {'window-headless': {'sources': files('window.c')}}
