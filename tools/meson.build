tools_common = files('common/tree.c')

foreach command : ['new', 'build', 'pack', 'dump', 'schema', 'view']
  subdir(command)
endforeach
