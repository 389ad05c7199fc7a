sources += files(
  'code.c',
  'dialect.c',
  'emit.c',
  'function.c',
  'models.c',
  'names.c',
)
