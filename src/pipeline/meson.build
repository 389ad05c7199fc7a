sources += files(
  'build.c',
  'check.c',
  'failures.c',
  'fitting.c',
  'outputs.c',
  'plan.c',
)
