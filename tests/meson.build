test_support = declare_dependency(
  link_with: static_library('support', 'languages/language.c', 'support/gltf.c',
    'support/support.c', 'support/tessellate.c', dependencies: [core, cmocka]),
  include_directories: include_directories('.'),
  dependencies: [core, cmocka],
)

run_spirv = executable('run-spirv', 'languages/run_spirv.c',
  dependencies: [dependency('vulkan'), dependency('glib-2.0', include_type: 'system')])

test_environment = {
  'AOFIT_HOME': meson.project_build_root(),
  'AOFIT_SOURCE': meson.project_source_root(),
  'CMOCKA_MESSAGE_OUTPUT': 'TAP', # for scripts/tally
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.supp'),
}

# 'folder/name' is the program tests/folder/name_test.c. Sorted, one a line.
test_names = [
  'base/base',
  'cli/compare',
  'cli/help',
  'cli/memory',
  'cli/messages',
  'cli/level',
  'cli/proxy',
  'cli/shade',
  'cli/shade_surfaces',
  'cli/trace',
  'emit/blobs',
  'emit/count',
  'emit/particles',
  'emit/pose',
  'emit/run',
  'emit/surfaces',
  'emit/text',
  'fit/solve',
  'formula/evaluate',
  'formula/machine',
  'formula/parse',
  'gl/blob_pass',
  'gl/context',
  'image/capture',
  'image/difference',
  'image/file',
  'level/survey',
  'model/family',
  'phone/build',
  'phone/frame',
  'phone/gl',
  'phone/languages',
  'phone/stress',
  'pipeline/build',
  'pipeline/folder',
  'proxy/character',
  'proxy/furniture',
  'proxy/parts',
  'proxy/recognise',
  'proxy/search',
  'proxy/slices',
  'report/browser',
  'report/page',
  'runtime/particles',
  'runtime/raster',
  'runtime/setup',
  'runtime/surface',
  'scene/gltf',
  'scene/mesh',
  'scene/points',
  'scene/pose',
  'scene/read',
  'scene/shape',
  'scene/view',
  'schemas/schemas',
  'trace/colour',
  'trace/image',
  'trace/points',
  'trace/puff',
  'trace/veil',
  'verify/agreement',
  'verify/floors',
  'verify/half',
  'verify/search',
  'verify/stress',
]

# This test plants faults in the tracer.
test_link_args = {'verify/agreement': '-Wl,--wrap=trace_points'}

foreach name : test_names
  program = executable(name.underscorify() + '_test', name + '_test.c', dependencies: test_support,
    link_args: test_link_args.get(name, []))
  test(name.underscorify(), program,
    env: test_environment, depends: [aofit, image_module, manual, run_spirv], timeout: 1200)
endforeach

# scripts/fuzz runs these. Compiling them here keeps them in step with the code.
static_library('fuzz_targets', 'fuzz/gltf_fuzz.c', 'fuzz/points_fuzz.c', 'fuzz/scene_fuzz.c',
  dependencies: core)

test('release', find_program('release/release_test.py'),
  env: test_environment + {'PYTHONDONTWRITEBYTECODE': '1'}, depends: [aofit, image_module],
  timeout: 2400, priority: 1)
