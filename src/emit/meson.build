sources += files(
  'blobs.c',
  'code.c',
  'dialect.c',
  'emit.c',
  'function.c',
  'models.c',
  'names.c',
  'particles.c',
  'shaders.c',
  'sprite_shaders.c',
  'textures.c',
)
