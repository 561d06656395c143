embed_library = static_library('embed', 'embed.c', 'empty_game.c', c_args: '-D_GNU_SOURCE', dependencies: host_dep,
  build_by_default: false)
embed_dep = declare_dependency(link_with: embed_library, dependencies: host_dep,
  include_directories: include_directories('.'), compile_args: '-D_GNU_SOURCE')

# cmocka hands every test a state that few need.
test_support_dep = declare_dependency(
  link_with: static_library('cases', 'engine.c', dependencies: [embed_dep, libraries['cmocka']], build_by_default: false),
  dependencies: [embed_dep, libraries['cmocka']], compile_args: '-Wno-unused-parameter')
