module_specs += {'tilemap': {
  'sources': files('collision.c', 'document.c', 'draw.c', 'edits.c', 'grid.c', 'images.c', 'ldtk.c',
    'ldtk_tiles.c', 'level.c', 'model.c', 'pictures.c', 'tiled_cells.c', 'tiled_layers.c', 'tiled_properties.c',
    'tiled_tilesets.c'),
  'libraries': ['expat', 'jansson', 'libzstd', 'zlib'],
}}
