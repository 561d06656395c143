go_fonts = ''
foreach folder : [get_option('go_fonts'), '/usr/share/fonts/fonts-go', '/usr/share/fonts/truetype/go', '/usr/share/fonts/TTF']
  if go_fonts == '' and folder != '' and import('fs').is_file(folder / 'Go-Regular.ttf')
    go_fonts = folder
  endif
endforeach
if go_fonts == ''
  error('The Go fonts were not found: install the package fonts-go, or give their folder with -Dgo_fonts=')
endif

# What reads a font file; the fuzz target builds these too.
typeface_sources = files('kerning.c', 'outline.c', 'pixel_face.c', 'raster.c', 'truetype.c', 'typeface.c')
# stb_truetype adds a file's offsets as ints, and checks them only afterwards.
stb_headers = declare_dependency(compile_args: '-fwrapv',
  dependencies: libraries['stb'].partial_dependency(compile_args: true, includes: true))

module_specs += {'text': {
  'sources': typeface_sources + files('breaks.c', 'font.c', 'glyphs.c', 'layout.c', 'measure.c', 'paint.c', 'text.c'),
  'libraries': ['libutf8proc'],
  'dependencies': [stb_headers],
  'c_args': ['-DGO_FONTS="@0@"'.format(go_fonts)],
}}
