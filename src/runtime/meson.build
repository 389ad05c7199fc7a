# The shared steps' formulas become C strings, so generated code depends on the program alone.
foreach name : ['placement', 'quad', 'shading', 'shapes']
  sources += custom_target(input: '../../fits/runtime' / name + '.formula',
    output: name + '.formula.h', capture: true, command: [embed, name + '_formula', '@INPUT@'])
endforeach

sources += files(
  'blobs.c',
  'box_tree.c',
  'canvas.c',
  'pairs.c',
  'raster.c',
  'records.c',
  'steps.c',
)
