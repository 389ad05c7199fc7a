sources += files(
  'error.c',
  'file.c',
  'json.c',
  'text.c',
)
