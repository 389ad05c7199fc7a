"""Bakes a floor's ambient occlusion with Cycles, and prints the wall and CPU seconds of the bake.

Usage: blender --background --python cycles.py -- MESH.ply FLOOR_SIZE PIXELS SAMPLES SEED OUT.exr
"""
import re
import struct
import sys
import time

import bpy


def read_ply(path):
    """The vertices, turned to Blender's Z up, and the triangles of a file from write_mesh."""
    with open(path, "rb") as file:
        header, data = file.read().split(b"end_header\n", 1)
    end = 12 * int(re.search(rb"element vertex (\d+)", header)[1])
    vertices = [(x, -z, y) for x, y, z in struct.iter_unpack("=3f", data[:end])]
    return vertices, list(struct.iter_unpack("=x3I", data[end:]))


def add_floor(size, image):
    bpy.ops.mesh.primitive_plane_add(size=size, location=(0, 0, 1e-5))
    material = bpy.data.materials.new("floor")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = image
    bpy.context.object.data.materials.append(material)


mesh_path, floor_size, pixels, samples, seed, output = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine = "CYCLES"
scene.cycles.samples = int(samples)
scene.cycles.seed = int(seed)
scene.cycles.use_adaptive_sampling = False
scene.cycles.use_denoising = False
scene.world = bpy.data.worlds.new("world")
scene.world.light_settings.distance = 1000

vertices, triangles = read_ply(mesh_path)
props = bpy.data.meshes.new("props")
props.from_pydata(vertices, [], triangles)
scene.collection.objects.link(bpy.data.objects.new("props", props))
baked = bpy.data.images.new("baked", int(pixels), int(pixels), float_buffer=True)
add_floor(float(floor_size), baked)

wall, cpu = time.perf_counter(), time.process_time()
bpy.ops.object.bake(type="AO", margin=0)
print("baked", time.perf_counter() - wall, time.process_time() - cpu)
scene.render.image_settings.file_format = "OPEN_EXR"
scene.render.image_settings.color_depth = "32"
baked.save_render(output)
