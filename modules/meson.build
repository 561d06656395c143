# A module's folder adds to module_specs:
#   'NAME': {'sources': files(...), 'libraries': ['zlib'], 'dependencies': [...], 'c_args': [...]}
foreach folder : [
  'serial', 'reflect', 'vfs', 'jobs', 'events', 'timers', 'random', 'asset', 'input', 'render-gl',
  'render-soft', 'render-null', 'audio-openal', 'audio-null', 'draw', 'text', 'sound', 'ui', 'scene',
  'animation', 'physics', 'particles', 'tilemap', 'save', 'archive', 'snapshot', 'replay', 'fault',
  'build', 'live', 'timeline', 'debug',
]
  subdir(folder)
endforeach

modules = []
foreach name, spec : module_specs
  dependencies = [rekindle_dep] + spec.get('dependencies', [])
  foreach library : spec.get('libraries', [])
    dependencies += libraries[library]
    if not libraries[library].found()
      left_out += {name: 'needs ' + library_packages[library]}
    endif
  endforeach
  if name in left_out
    continue
  endif
  modules += shared_module(name, spec['sources'],
    name_prefix: '',
    dependencies: dependencies,
    c_args: spec.get('c_args', []),
    link_args: '-Wl,-Bsymbolic',
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: 'lib/rekindle')
endforeach
