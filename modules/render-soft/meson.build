soft = {'sources': files('bins.c', 'paint.c', 'soft.c')}

# The painter is compiled a second time for AVX2, and chosen at run time.
if host_machine.cpu_family() == 'x86_64'
  painter = static_library('soft-avx2', 'paint.c', c_args: ['-mavx2', '-DSOFT_AVX2'], dependencies: rekindle_dep,
    gnu_symbol_visibility: 'hidden')
  soft += {'c_args': ['-DSOFT_HAS_AVX2'], 'dependencies': [declare_dependency(link_with: painter)]}
endif

module_specs += {'render-soft': soft}
