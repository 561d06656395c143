module_specs += {'vfs': {
  'sources': files('catalog.c', 'folder.c', 'layers.c', 'lookup.c', 'module.c', 'path.c', 'reader.c',
    'recorded.c', 'watch.c', 'zip.c'),
  'libraries': ['libutf8proc', 'libzip'],
}}
