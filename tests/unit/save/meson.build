unit_tests += {'save': {'sources': files('save.c'), 'link_args': ['-Wl,--wrap=close']}}
