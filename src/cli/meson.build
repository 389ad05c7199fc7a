cli_sources = files(
  'console.c',
  'main.c',
  'options.c',
)
