module_specs += {'debug': {'sources': files(
  'bar.c', 'dock.c', 'field.c', 'gui.c', 'icons.c', 'inspector.c', 'logbook.c', 'markers.c', 'module.c', 'notices.c',
  'paint.c', 'panel_frame.c', 'panel_tables.c', 'plots.c', 'profile.c', 'sketches.c', 'source.c', 'trace.c', 'tree.c',
  'values.c', 'widgets.c')}}
