wrapped = []
foreach name : [
  'malloc', 'calloc', 'realloc', 'mmap64', 'mprotect', 'pthread_create',
  'open64', 'pread64', 'write', 'sendfile64', 'fsync', 'fchmod', 'fstat64', 'stat64', 'lstat64', 'access', 'rename',
  'link', 'remove', 'mkdir', 'mkdtemp', 'realpath', 'scandir64', 'inotify_init1', 'inotify_add_watch', 'eventfd',
  'close',
]
  wrapped += '-Wl,--wrap=' + name
endforeach

executable('rekindle-failing', host_main, 'failing.c', c_args: host_args, dependencies: host_dep, link_args: wrapped,
  build_by_default: false)
