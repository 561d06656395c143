guard_sources = files('cpu.c', 'guard.c', 'pages.c', 'stack.c', 'trap.c', 'watchdog.c')
