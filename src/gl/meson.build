sources += files(
  'blob_pass.c',
  'context.c',
  'draw.c',
  'particle_pass.c',
)
# libepoxy opens the driver's libraries on first use, so linking it costs no start-up time.
dependencies += dependency('epoxy', include_type: 'system')
