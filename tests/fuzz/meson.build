if cc.get_id() != 'clang' or not get_option('b_sanitize').contains('address')
  subdir_done()
endif

speaker = shared_module('speaker', 'speaker.c', name_prefix: '', dependencies: rekindle_dep,
  gnu_symbol_visibility: 'hidden', build_by_default: false)

foreach name, extra : {
  'archive': {},
  'bindings': {},
  'config': {},
  'font': {'sources': typeface_sources, 'dependencies': [stb_headers, libraries['libutf8proc']]},
  'image': {'dependencies': libraries['stb']},
  'map': {},
  'replay': {},
  'serial': {},
  'sheet': {},
  'sound': {'needs': speaker},
  'zip': {},
}
  executable(name, name + '.c', extra.get('sources', []), dependencies: [embed_dep, extra.get('dependencies', [])],
    link_depends: extra.get('needs', []), link_args: '-fsanitize=fuzzer', build_by_default: false)
endforeach
