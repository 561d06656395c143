# Rekindle's side of each group. tools/bench builds the peers.
benchmarks = []
foreach group : ['entity', 'files', 'gl', 'memory', 'particles', 'physics', 'serial', 'snapshot', 'soft', 'text', 'tilemap']
  benchmarks += executable('bench-' + group, group / 'ours.c', dependencies: embed_dep,
    override_options: 'optimization=3', build_by_default: false)
endforeach
benchmarks += shared_module('first-frame', 'startup/first-frame.c', name_prefix: '', dependencies: rekindle_dep,
  link_args: '-Wl,-Bsymbolic', build_by_default: false)
alias_target('bench', benchmarks, modules, rekindle)
