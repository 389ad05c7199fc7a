sources += files(
  'codec.c',
  'file.c',
  'image.c',
)
dependencies += cc.find_library('dl')
image_module_source = files('module.cpp')
