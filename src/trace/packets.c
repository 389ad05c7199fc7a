#include "trace/packets.h"

#include <string.h>

#include "trace/tree.h"

// Rays that wait to be traced together. A full group fills it with one direction from all of its
// points; a lone point fills it with neighbouring directions.
typedef struct {
    struct RTCRay16 rays;
    int count;
    int32_t *marks[16]; // where each ray's result goes
    int32_t bits[16];
    const Tree *tree;
} Packet;

// Lanes `first` on of a wide packet, as a narrower one. Both are arrays of fields of 4 bytes.
static void narrow(void *part, int width, const struct RTCRay16 *rays, int first)
{
    for (size_t field = 0; field < sizeof *rays / sizeof rays->tfar; field++)
        memcpy((float *)part + field * width, (const float *)rays + field * 16 + first,
               width * sizeof(float));
}

static void trace(Packet *packet)
{
    _Alignas(64) int valid[16];
    for (int i = 0; i < 16; i++)
        valid[i] = i < packet->count ? -1 : 0;
    EmbreeContext context;
    embree_context_init(&context);
    RTCScene scene = packet->tree->scene;
    if (packet->tree->packet_width == 16) {
        embree_occluded(16, valid, scene, &context, &packet->rays);
    } else if (packet->tree->packet_width == 8) {
        for (int first = 0; first < packet->count; first += 8) {
            struct RTCRay8 half;
            narrow(&half, 8, &packet->rays, first);
            embree_occluded(8, valid + first, scene, &context, &half);
            memcpy(packet->rays.tfar + first, half.tfar, sizeof half.tfar);
        }
    } else {
        for (int i = 0; i < packet->count; i++) {
            struct RTCRay ray;
            narrow(&ray, 1, &packet->rays, i);
            embree_occluded1(scene, &context, &ray);
            packet->rays.tfar[i] = ray.tfar;
        }
    }
}

static void flush(Packet *packet)
{
    if (packet->count > 0)
        trace(packet);
    for (int i = 0; i < packet->count; i++)
        *packet->marks[i] |= packet->rays.tfar[i] < 0 ? packet->bits[i] : 0;
    packet->count = 0;
}

// Adds a ray along `direction` from each of the `origins` whose bit is in `points`.
static void add(Packet *packet, float origins[][3], unsigned points, Vec3 direction, float reach,
                int32_t *mark)
{
    if (packet->count + __builtin_popcount(points) > 16)
        flush(packet);
    struct RTCRay16 *rays = &packet->rays;
    for (; points; points &= points - 1) {
        int lane = packet->count++, point = __builtin_ctz(points);
        rays->org_x[lane] = origins[point][0];
        rays->org_y[lane] = origins[point][1];
        rays->org_z[lane] = origins[point][2];
        rays->dir_x[lane] = direction.x;
        rays->dir_y[lane] = direction.y;
        rays->dir_z[lane] = direction.z;
        rays->tfar[lane] = reach;
        packet->marks[lane] = mark;
        packet->bits[lane] = 1 << point;
    }
}

void packets_cast(Fan *fan, const Sky *sky, const Sighting *sighting, const Solid *solid,
                  const Group *group, double reach)
{
    float origins[GROUP_MAX][3];
    unsigned points = 0;
    for (int i = 0; i < group->count; i++) {
        Vec3 o = solid_point(solid, vec3_along(group->positions[i], sky->frame.y, solid->lift));
        memcpy(origins[i], (float[]){o.x, o.y, o.z}, sizeof origins[i]);
        points |= (unsigned)tree_in_range(o) << i;
    }
    Frame axes = {.x = solid_direction(solid, sky->frame.x),
                  .y = solid_direction(solid, sky->frame.y),
                  .z = solid_direction(solid, sky->frame.z)};
    Packet packet = {.tree = solid->tree};
    memset(packet.rays.mask, -1, sizeof packet.rays.mask);
    float low = sqrtf(sighting->low), high = sqrtf(sighting->high);
    for (uint64_t rest = sighting->sectors; rest;) {
        int first, end;
        fan_take_run(fan, &rest, &first, &end);
        for (int i = first; i < end; i++)
            if (fan->y[i] >= low && fan->y[i] <= high)
                add(&packet, origins, points & ~fan->blocked[i],
                    frame_direction_to_world(&axes, vec3(fan->x[i], fan->y[i], fan->z[i])), reach,
                    &fan->blocked[i]);
    }
    flush(&packet);
}
