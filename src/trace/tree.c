#include "trace/tree.h"

#include <string.h>

static void attach_triangles(RTCDevice device, const Tree *tree, const Mesh *mesh)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float(*vertices)[3] =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof *vertices, mesh->vertex_count);
    Vec3 centre = vec3_scale(vec3_add(mesh->low, mesh->high), 0.5);
    for (uint32_t i = 0; vertices && i < mesh->vertex_count; i++) {
        Vec3 p = vec3_scale(vec3_sub(mesh_vertex(mesh, i), centre), 1 / tree->radius);
        vertices[i][0] = p.x;
        vertices[i][1] = p.y;
        vertices[i][2] = p.z;
    }
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof *mesh->triangles, mesh->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(tree->scene, geometry);
    rtcReleaseGeometry(geometry);
}

Tree *tree_new(RTCDevice device, const Mesh *mesh)
{
    Tree *tree = g_new(Tree, 1);
    tree->scene = rtcNewScene(device);
    tree->radius = vec3_length(vec3_sub(mesh->high, mesh->low)) / 2;
    tree->packet_width =
        rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED)  ? 16
        : rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) ? 8
                                                                                  : 1;
    attach_triangles(device, tree, mesh);
    rtcCommitScene(tree->scene);
    return tree;
}

void tree_free(Tree *tree)
{
    rtcReleaseScene(tree->scene);
    g_free(tree);
}

bool tree_blocks(const Tree *tree, Ray ray, double reach)
{
    if (!tree_in_range(ray.origin))
        return false;
    EmbreeContext context;
    embree_context_init(&context);
    struct RTCRay query = embree_ray(ray, reach);
    embree_occluded1(tree->scene, &context, &query);
    return query.tfar < 0;
}

// Lanes `first` on of a wide packet, as a narrower one. Both are arrays of fields of 4 bytes.
static void narrow(void *part, int width, const struct RTCRay16 *rays, int first)
{
    for (size_t field = 0; field < sizeof *rays / sizeof rays->tfar; field++)
        memcpy((float *)part + field * width, (const float *)rays + field * PACKET_SIZE + first,
               width * sizeof(float));
}

static void trace_packet(const Tree *tree, Packet *packet)
{
    _Alignas(64) int valid[PACKET_SIZE];
    for (int i = 0; i < PACKET_SIZE; i++)
        valid[i] = i < packet->count ? -1 : 0;
    EmbreeContext context;
    embree_context_init(&context);
    if (tree->packet_width == 16) {
        embree_occluded(16, valid, tree->scene, &context, &packet->rays);
    } else if (tree->packet_width == 8) {
        for (int first = 0; first < packet->count; first += 8) {
            struct RTCRay8 half;
            narrow(&half, 8, &packet->rays, first);
            embree_occluded(8, valid + first, tree->scene, &context, &half);
            memcpy(packet->rays.tfar + first, half.tfar, sizeof half.tfar);
        }
    } else {
        for (int i = 0; i < packet->count; i++) {
            struct RTCRay ray;
            narrow(&ray, 1, &packet->rays, i);
            embree_occluded1(tree->scene, &context, &ray);
            packet->rays.tfar[i] = ray.tfar;
        }
    }
}

unsigned tree_trace(const Tree *tree, Packet *packet)
{
    if (packet->count > 0)
        trace_packet(tree, packet);
    unsigned blocked = 0;
    for (int i = 0; i < packet->count; i++)
        blocked |= (unsigned)(packet->rays.tfar[i] < 0) << i;
    packet->count = 0;
    return blocked;
}

static struct RTCRayHit first_hit(const Tree *tree, Ray ray)
{
    EmbreeContext context;
    embree_context_init(&context);
    struct RTCRayHit query = {embree_ray(ray, INFINITY), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    embree_intersect1(tree->scene, &context, &query);
    return query;
}

double tree_hit(const Tree *tree, Ray ray)
{
    return tree_in_range(ray.origin) ? first_hit(tree, ray).ray.tfar : INFINITY;
}

static bool sees_back_face(const Tree *tree, Ray ray)
{
    struct RTCRayHit query = first_hit(tree, ray);
    Vec3 normal = vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z);
    return query.hit.geomID != RTC_INVALID_GEOMETRY_ID && vec3_dot(normal, ray.direction) > 0;
}

bool tree_encloses(const Tree *tree, Vec3 point)
{
    enum { RAYS = 64 };
    if (vec3_dot(point, point) > 1)
        return false;
    for (int i = 0; i < RAYS; i++) {
        double y = 1 - (2 * i + 1.0) / RAYS, flat = sqrt(1 - y * y), angle = 2.399963 * (i + 1);
        if (!sees_back_face(tree, (Ray){point, vec3(flat * cos(angle), y, flat * sin(angle))}))
            return false;
    }
    return true;
}
