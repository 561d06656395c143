module_specs += {'command-build': {'sources': files('build.c') + tools_common}}
