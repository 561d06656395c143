project('rekindle', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=3', 'b_ndebug=if-release'])

cc = meson.get_compiler('c')

# Contraction would make floats, and so replays, depend on the compiler.
add_project_arguments('-ffp-contract=off', '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wmissing-prototypes',
    '-Wdouble-promotion', '-Wvla', '-Wundef', '-Wformat=2', '-Wno-format-nonliteral', '-Wwrite-strings'),
  language: 'c')
add_project_link_arguments('-Wl,--build-id', language: 'c')

# Each library by its pkg-config name, with the Debian package that has it.
library_packages = {
  'cglm': 'libcglm-dev',
  'cmocka': 'libcmocka-dev',
  'egl': 'libegl-dev',
  'expat': 'libexpat1-dev',
  'glfw3': 'libglfw3-dev',
  'jansson': 'libjansson-dev',
  'libdw': 'libdw-dev',
  'libutf8proc': 'libutf8proc-dev',
  'libxxhash': 'libxxhash-dev',
  'libzip': 'libzip-dev',
  'libzstd': 'libzstd-dev',
  'openal': 'libopenal-dev',
  'sndfile': 'libsndfile1-dev',
  'stb': 'libstb-dev',
  'x11': 'libx11-dev',
  'xext': 'libxext-dev',
  'xrandr': 'libxrandr-dev', # Only a header, which GLFW's native one includes.
  'zlib': 'zlib1g-dev',
}
# These have an option each. Without one, the modules that use it are left out.
optional_libraries = {'cmocka': 'tests', 'expat': 'expat', 'jansson': 'jansson', 'openal': 'openal', 'sndfile': 'sndfile'}

libraries = {}
missing_packages = []
foreach name, package : library_packages
  option = optional_libraries.get(name, '')
  library = dependency('', required: false)
  if option == ''
    # The system's copy wins; a wrap in subprojects/ stands in for one that it lacks.
    library = dependency(name, include_type: 'system', required: false, allow_fallback: true,
      default_options: ['default_library=static', 'warning_level=0'])
  elif get_option(option).allowed() and not (option == 'tests' and meson.is_subproject())
    library = dependency(name, include_type: 'system', required: false, allow_fallback: get_option(option).enabled())
  endif
  if not library.found() and (option == '' or get_option(option).enabled())
    missing_packages += package
  endif
  libraries += {name: library}
endforeach
if missing_packages.length() > 0
  error('Libraries are missing. On Debian or Ubuntu: apt install ' + ' '.join(missing_packages))
endif

# All that a game or a module builds against.
rekindle_dep = declare_dependency(
  include_directories: include_directories('include'),
  dependencies: [libraries['cglm'].partial_dependency(compile_args: true, includes: true), cc.find_library('m')])

# Where games that the engine compiles find cglm; empty if the compiler looks there anyway.
cglm_folder = libraries['cglm'].get_variable(pkgconfig: 'includedir', default_value: '')
if cglm_folder == '/usr/include'
  cglm_folder = ''
endif

# Each folder of tools/ and modules/ adds its entry; modules/meson.build builds them all.
module_specs = {}
left_out = {}

subdir('assets')
subdir('runtime')

# A packed game's libraries are in lib/; unlike DT_RUNPATH, DT_RPATH serves its modules too.
rekindle = executable('rekindle', host_main, c_args: host_args, dependencies: host_dep,
  link_args: '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib', install: true)

subdir('tools')
subdir('modules')

# Uninstalled, the program finds its headers and assets through these links.
run_command('sh', '-c', 'mkdir -p "$2" && ln -sfn "$1/include" "$1/assets" "$2"', 'sh',
  meson.current_source_dir(), meson.current_build_dir() / 'engine', check: true)

subdir('packaging')
if libraries['cmocka'].found()
  subdir('tests')
elif get_option('tests').auto() and not meson.is_subproject()
  left_out += {'tests': 'needs ' + library_packages['cmocka']}
endif

foreach name, reason : left_out
  warning('@0@ is left out: it @1@'.format(name, reason))
endforeach
summary(left_out, section: 'Left out')
