cli_sources = files(
  'compare.c',
  'console.c',
  'main.c',
  'options.c',
  'sheet.c',
)
