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

# A missing function fails the build, not the start. But clang leaves a sanitizer's for the program to provide.
module_link_args = ['-Wl,-Bsymbolic'] + (get_option('b_sanitize') == 'none' ? ['-Wl,--no-undefined'] : [])

bare_modules = {}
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
  bare_modules += {name: shared_module(name, spec['sources'],
    name_prefix: '',
    name_suffix: 'bare',
    dependencies: dependencies,
    c_args: spec.get('c_args', []),
    link_args: module_link_args,
    override_options: 'debug=true', # The schema comes from it.
    gnu_symbol_visibility: 'hidden')}
endforeach

# NAME.so is NAME.bare with its schema inside, so that it needs no debug information to run.
bootstrap = custom_target('bootstrap',
  input: [rekindle, bare_modules['serial'], bare_modules['reflect'], bare_modules['command-schema']],
  output: 'bootstrap.stamp',
  command: [files('../tools/schema/bootstrap'), '@OUTPUT@', '@INPUT@'])

modules = []
foreach name, bare : bare_modules
  modules += custom_target(name + '.so',
    input: bare,
    output: name + '.so',
    command: ['env', meson.current_build_dir() / 'bootstrap/rekindle', 'schema', '@INPUT@', '-o', '@OUTPUT@'],
    depends: bootstrap,
    install: true,
    install_dir: 'lib/rekindle')
endforeach
