module_specs += {'audio-openal': {'sources': files('openal.c'), 'libraries': ['openal']}}
