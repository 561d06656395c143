subdir('support')
subdir('unit')
subdir('bench')
subdir('fuzz')
subdir('endurance')

# Meson would build every test's program by default, so tools/test runs the suite, and `meson test` only this.
test('the template builds and runs', rekindle, depends: modules, timeout: 120,
  args: ['run', meson.project_source_root() / 'assets/template', '--headless', '--ticks', '60',
    '--set', 'modules.render=soft', '--set', 'game.name=Template'],
  env: {'XDG_CACHE_HOME': meson.current_build_dir(), 'XDG_DATA_HOME': meson.current_build_dir()})
