# The OpenGL 3.3 core loader, as one header that glad 2 generates at build time.
project('glad', 'c', version: '2', license: 'MIT')

glad = find_program('glad', required: false)
if not glad.found()
  error('the glad generator is missing; on Debian: apt install python3-glad')
endif

# glad nests its output in folders, which a target cannot name: without the copy it would run on every build.
header = custom_target('glad',
  output: 'glad.h',
  command: [find_program('generate.py'), glad, '@PRIVATE_DIR@', '@OUTPUT@'])

glad_dep = declare_dependency(sources: header, include_directories: include_directories('.', is_system: true))
