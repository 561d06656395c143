unit_tests += {'tilemap-levels': {'sources': files('levels.c')}, 'tilemap-scrolling': {'sources': files('scrolling.c')}}
