module_specs += {'sound': {
  'sources': files('buses.c', 'clip.c', 'cues.c', 'decoder.c', 'mixer.c', 'module.c', 'music.c', 'resampler.c',
    'stream.c', 'voices.c'),
  'libraries': ['sndfile'],
}}
