unit_tests += {'save-slots': {'sources': files('save.c'), 'link_args': ['-Wl,--wrap=close']}}
