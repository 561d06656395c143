module_specs += {'serial': {
  'sources': files(
    'builds.c', 'changes.c', 'decode.c', 'difference.c', 'elf_section.c', 'encode.c', 'hash.c', 'heap.c', 'image.c',
    'json.c', 'keeper.c', 'lists.c', 'match.c', 'migrate.c', 'numbers.c', 'old.c', 'paths.c', 'plan_convert.c',
    'plan_export.c', 'plan_run.c', 'plan_unions.c', 'pointers.c', 'rules.c', 'serial.c', 'shuffle.c', 'successors.c',
    'type_table.c', 'types.c'),
}}
