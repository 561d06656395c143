if libraries['sndfile'].found()
  unit_tests += {'sound-world': {'sources': files('world.c', 'waves.c')}}
  unit_tests += {'sound-decoder': {
    'sources': files('decoder.c', '../../../modules/sound/decoder.c'),
    'libraries': ['sndfile'],
  }}
endif
if libraries['sndfile'].found() and libraries['openal'].found()
  foreach topic : ['conformance', 'files', 'mixing', 'music']
    unit_tests += {'sound-' + topic: {
      'sources': files(topic + '.c', 'ear.c', 'waves.c'),
      'libraries': ['openal'],
      'link_args': ['-rdynamic', '-Wl,--no-as-needed'], # The back end is to find ear.c's functions first.
    }}
  endforeach
endif
