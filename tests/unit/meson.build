# A subsystem's folder adds to unit_tests, one program for each entry:
#   'SUBSYSTEM-TOPIC': {'sources': files(...), 'libraries': ['zlib']}
unit_tests = {}
foreach folder : [
  'host', 'window', 'serial', 'reflect', 'vfs', 'jobs', 'events', 'timers', 'random', 'asset', 'input',
  'render-soft', 'draw', 'text', 'sound', 'ui',
  'scene', 'animation', 'physics', 'particles', 'tilemap', 'save', 'archive', 'snapshot', 'replay',
  'fault', 'build', 'timeline', 'debug',
]
  subdir(folder)
endforeach

foreach name, spec : unit_tests
  dependencies = [test_support_dep]
  foreach library : spec.get('libraries', [])
    dependencies += libraries[library]
  endforeach
  executable(name, spec['sources'], dependencies: dependencies, override_options: 'optimization=1',
    link_args: spec.get('link_args', []), build_by_default: false)
endforeach
