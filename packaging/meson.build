# The program finds its files from its own folder, so this layout is fixed below any prefix.
install_subdir('../include', install_dir: 'include', strip_directory: true)
foreach folder : ['licenses', 'module-template', 'template']
  install_subdir('../assets' / folder, install_dir: 'share/rekindle')
endforeach
install_subdir('../docs', install_dir: 'share/doc/rekindle', strip_directory: true)
install_man('rekindle.1')

# The schema is read from debug information, and a game's own functions must win over the C library's.
game_compile_args = ['-g', '-ffp-contract=off']
game_link_args = ['-Wl,-Bsymbolic', '-Wl,--build-id']

configure_file(input: 'rekindle.pc.in', output: 'rekindle.pc', install_dir: 'lib/pkgconfig', configuration: {
  'VERSION': meson.project_version(),
  'REQUIRES': libraries['cglm'].type_name() == 'pkgconfig' ? 'cglm' : '',
  'CFLAGS': ' '.join(game_compile_args),
  'LIBS': ' '.join(game_link_args + '-lm'),
})

meson.override_dependency('rekindle',
  declare_dependency(dependencies: rekindle_dep, compile_args: game_compile_args, link_args: game_link_args))
meson.override_find_program('rekindle', rekindle)
