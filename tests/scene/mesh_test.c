#include "support/scenes.h"

static Mesh *must_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    Mesh *mesh = mesh_read(path, &error);
    assert_no_error(error);
    return mesh;
}

static Vec3 normal_of(const Mesh *mesh, int triangle)
{
    const uint32_t *t = mesh->triangles[triangle];
    Vec3 a = mesh_vertex(mesh, t[0]);
    return vec3_normalise(
        vec3_cross(vec3_sub(mesh_vertex(mesh, t[1]), a), vec3_sub(mesh_vertex(mesh, t[2]), a)));
}

TEST(polygons_become_triangles_and_those_without_area_go)
{
    g_autoptr(Mesh) mesh =
        must_read(scratch_file("cube.obj", "mtllib missing.mtl\nusemtl wood\n" CUBE_OBJ
                                           "v 9 9 9\nf 1 1 2\nf 1 8 9\nl 1 9\n"));
    assert_int_equal(mesh->triangle_count, 12);
    assert_vec3(mesh->low, -1, -1, -1);
    assert_vec3(mesh->high, 1, 1, 1);
}

// One triangle that faces +Z, placed twice below a parent: once mirrored.
static const char *write_gltf(const char *name, const char *uri)
{
    g_autofree char *text = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
        "'nodes': [{'children': [1, 2], 'translation': [0, 10, 0], 'scale': [2, 2, 2]},"
        "{'mesh': 0, 'translation': [0, 0, 1]}, {'mesh': 0, 'scale': [-1, 1, 1]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 36, 'uri': "
        "'%s'}]}",
        uri);
    return scratch_json(name, text);
}

static const char *write_gltf_with(const char *name, float last)
{
    const float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, last};
    g_autofree char *data = g_base64_encode((const guchar *)vertices, sizeof vertices);
    g_autofree char *uri = g_strconcat("data:application/octet-stream;base64,", data, NULL);
    return write_gltf(name, uri);
}

TEST(nodes_place_instances_and_mirrors_keep_their_fronts)
{
    g_autoptr(Mesh) mesh = must_read(write_gltf_with("two.gltf", 0));
    assert_int_equal(mesh->triangle_count, 2);
    assert_vec3(mesh->low, -2, 10, 0);
    assert_vec3(mesh->high, 2, 12, 2);
    assert_vec3(normal_of(mesh, 0), 0, 0, 1);
    assert_vec3(normal_of(mesh, 1), 0, 0, 1);
}

TEST(fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up)
{
    const char *text =
        "; FBX 7.4.0 project file\n"
        "FBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n"
        "P: 'UpAxis', 'int', 'Integer', '',2\nP: 'UpAxisSign', 'int', 'Integer', '',1\n"
        "P: 'FrontAxis', 'int', 'Integer', '',1\nP: 'FrontAxisSign', 'int', 'Integer', '',-1\n"
        "P: 'CoordAxis', 'int', 'Integer', '',0\nP: 'CoordAxisSign', 'int', 'Integer', '',1\n"
        "P: 'UnitScaleFactor', 'double', 'Number', '',1\n}\n}\n"
        "Objects: {\n Geometry: 1, 'Geometry::', 'Mesh' {\n"
        "Vertices: *9 {\n a: 0,0,300,100,0,300,0,200,300\n}\n"
        "PolygonVertexIndex: *3 {\n a: 0,1,-3\n}\nLayer: 0 {\n Version: 100\n}\n}\n"
        "Model: 2, 'Model::roof', 'Mesh' {\n Version: 232\n}\n}\n"
        "Connections: {\n C: 'OO',2,0\n C: 'OO',1,2\n}\n";
    g_autoptr(Mesh) mesh = must_read(scratch_json("roof.fbx", text));
    assert_vec3(mesh->low, 0, 3, -2);
    assert_vec3(mesh->high, 1, 3, 0);
    assert_vec3(normal_of(mesh, 0), 0, 1, 0);
}

TEST(faults_name_the_file_and_the_cause)
{
    const char *const cases[][2] = {
        {scratch_path("absent.obj"), "No such file"},
        {scratch_path(""), "not a file"},
        {scratch_file("wire.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2\nf 1 2 3\n"), "no triangles"},
        {scratch_file("notes.txt", "nothing to see\n"), "cannot read as a mesh"},
        {write_gltf_with("nan.gltf", NAN), "NaN"},
        {write_gltf("lonely.gltf", "lost.bin"), "lost.bin"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(mesh_read(cases[i][0], &error));
        assert_int_equal(error->code, ERROR_INPUT);
        assert_contains(error->message, cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_become_triangles_and_those_without_area_go),
        cmocka_unit_test(nodes_place_instances_and_mirrors_keep_their_fronts),
        cmocka_unit_test(fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up),
        cmocka_unit_test(faults_name_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
