foreach command : ['new', 'build', 'pack', 'dump', 'view']
  subdir(command)
endforeach
