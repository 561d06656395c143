module_specs += {'physics': {
  'sources': files('bodies.c', 'broad_phase.c', 'carry.c', 'casts.c', 'contacts.c', 'grid.c', 'hull.c', 'lattice.c',
    'locator.c', 'module.c', 'move.c', 'pairs.c', 'paths.c', 'queries.c', 'visit.c'),
}}
