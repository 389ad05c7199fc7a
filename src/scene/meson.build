sources += files(
  'shape.c',
)
