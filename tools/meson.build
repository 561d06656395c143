tools_common = files('common/tree.c')

foreach command : ['new', 'build', 'pack', 'dump', 'modules', 'settings', 'schema', 'view']
  subdir(command)
endforeach
