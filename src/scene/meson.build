sources += files(
  'camera.c',
  'lighting.c',
  'facets.c',
  'mesh.c',
  'particle.c',
  'points.c',
  'ray.c',
  'read.c',
  'read_camera.c',
  'read_casters.c',
  'read_lights.c',
  'read_particles.c',
  'read_receivers.c',
  'scene.c',
  'shape.c',
  'table.c',
  'view.c',
)
dependencies += [
  dependency('assimp', version: '>= 5.2', include_type: 'system'),
  cc.find_library('csv', has_headers: 'csv.h'),
]
