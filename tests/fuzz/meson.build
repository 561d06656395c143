if cc.get_id() == 'clang' and get_option('b_sanitize').contains('address')
  foreach target : [
    'bindings',
    'map',
    'replay',
    'sheet',
    'serial',
    'archive',
    'zip',
  ]
    executable(target, target + '.c', dependencies: embed_dep, link_args: '-fsanitize=fuzzer', build_by_default: false)
  endforeach
  executable('font', 'font.c', typeface_sources, dependencies: [embed_dep, stb_headers, libraries['libutf8proc']],
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endif
