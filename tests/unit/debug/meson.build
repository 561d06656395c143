unit_tests += {
  'debug-overlay': {'sources': files('overlay.c')},
  'debug-drawing': {'sources': files('drawing.c')},
  'debug-figures': {'sources': files('figures.c')},
}
