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
  'inih': 'libinih-dev',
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
  'zlib': 'zlib1g-dev',
}
libraries = {}
foreach name, package : library_packages
  libraries += {name: dependency(name, include_type: 'system')}
endforeach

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

subdir('runtime')
subdir('tools')
subdir('modules')
subdir('tests')
