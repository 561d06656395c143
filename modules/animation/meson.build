module_specs += {'animation': {
  'sources': files('animation.c', 'aseprite.c', 'aseprite_compose.c', 'blend.c', 'json_sheet.c', 'sheet.c'),
  'libraries': ['jansson', 'zlib'],
}}
