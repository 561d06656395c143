unit_tests += {'ui': {'sources': files('ui.c')}}
