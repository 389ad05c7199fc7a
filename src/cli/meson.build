cli_sources = files(
  'batch.c',
  'compare.c',
  'console.c',
  'main.c',
  'options.c',
  'probe.c',
  'sheet.c',
  'trace.c',
  'trace_options.c',
  'view_options.c',
)
