unit_tests += {'ui-widgets': {'sources': files('ui.c')}}
