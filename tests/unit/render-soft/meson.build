unit_tests += {'render-soft-scenes': {'sources': files('model.c', 'scenes.c')}}
