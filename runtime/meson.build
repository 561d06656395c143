subdir('platform/guard')
subdir('platform/window')

host_sources = guard_sources + window_sources + files(
  'clock.c', 'commands.c', 'host.c', 'journal.c', 'launch.c', 'log.c', 'loop.c', 'pacer.c', 'services.c', 'str.c',
  'world.c',
  'config/config.c', 'config/ini.c', 'config/settings.c',
  'loader/builds.c', 'loader/catalog.c', 'loader/links.c', 'loader/plan.c', 'loader/slots.c', 'loader/swap.c',
  'memory/arena.c', 'memory/containers.c', 'memory/heap.c', 'memory/pool.c', 'memory/region.c',
  'platform/files.c', 'platform/folders.c', 'platform/library.c', 'platform/process.c', 'platform/system.c',
  'platform/threads.c', 'platform/watch.c',
)

host_dependencies = [rekindle_dep, libraries['libxxhash'], dependency('threads'), dependency('dl')]
foreach library : window_libraries
  host_dependencies += libraries[library]
endforeach

# Its own name for rkn_self, since a test links the host and a game into one program.
host_args = ['-D_GNU_SOURCE', '-Drkn_self=rkn_host_self']
if cc.has_function('XXH3_64bits_dispatch', dependencies: libraries['libxxhash'])
  host_args += '-DHAS_XXH_DISPATCH'
endif

# A pack embeds the host's schema, which comes from its debug information.
host_library = static_library('host', host_sources, c_args: host_args, dependencies: host_dependencies,
  override_options: 'debug=true')

# A game linked without -lm finds sinf() through the host.
host_dep = declare_dependency(link_with: host_library, dependencies: host_dependencies,
  include_directories: include_directories('.'), link_args: ['-Wl,--push-state,--no-as-needed,-lm,--pop-state'])
host_main = files('main.c')
