sources += files(
  'comparison.c',
)
