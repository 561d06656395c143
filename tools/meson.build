tools_common = files('common/tree.c')

foreach command : ['new', 'build', 'pack', 'dump', 'view']
  subdir(command)
endforeach
