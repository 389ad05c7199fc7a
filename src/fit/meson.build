dependencies += dependency('gsl', include_type: 'system')
sources += files(
  'normal.c',
  'samples.c',
  'solve.c',
)
