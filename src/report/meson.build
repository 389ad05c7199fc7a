sources += files(
  'comparison.c',
  'scorecard.c',
)
