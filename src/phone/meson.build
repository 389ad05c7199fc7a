phone_formulas = files(
  '../../fits/runtime/phone_bands.formula',
  '../../fits/runtime/phone_common.formula',
  '../../fits/runtime/phone_frame.formula',
  '../../fits/runtime/phone_layer.formula',
  '../../fits/runtime/phone_lights.formula',
  '../../fits/runtime/phone_patches.formula',
  '../../fits/runtime/phone_polygons.formula',
  '../../fits/runtime/phone_rays.formula',
  '../../fits/runtime/phone_sky.formula',
)
sources += custom_target(input: phone_formulas, output: 'texts.h', capture: true,
  command: [embed, 'phone_texts', '@INPUT@'])

sources += files(
  'cost.c',
  'draw.c',
  'emit.c',
  'entrant.c',
  'focus.c',
  'frame.c',
  'gl.c',
  'library.c',
  'measure.c',
  'programs.c',
  'shaders.c',
  'stages.c',
  'trade.c',
  'trade_plot.c',
)
