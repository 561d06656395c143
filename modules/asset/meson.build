module_specs += {'asset': {
  'sources': files('cache.c', 'decode.c', 'handles.c', 'holds.c', 'kinds.c', 'loads.c', 'module.c', 'news.c',
    'report.c', 'requests.c'),
}}
