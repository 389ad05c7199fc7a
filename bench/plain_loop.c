// The loop that anyone would write with Embree, and the one to beat: packets of 16 rays that share
// a direction across a 4 x 4 tile, a Fibonacci lattice over the whole hemisphere, every core.
//
// Usage: plain_loop MESH FLOOR_SIZE PIXELS SAMPLES IMAGE
// It draws the map of a square floor at y = 0, and prints the wall and CPU seconds of the loop
// alone.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/random.h"
#include "image/file.h"
#include "scene/mesh.h"
#include "trace/embree.h"

enum { TILE = 4, RAYS = TILE * TILE };

static RTCScene build_scene(RTCDevice device, Mesh *mesh)
{
    // Embree reads 16 bytes at a time, so it needs room after the last vertex.
    mesh->vertices = g_realloc_n(mesh->vertices, mesh->vertex_count + 1, sizeof *mesh->vertices);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->vertices, 0, sizeof *mesh->vertices, mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof *mesh->triangles, mesh->triangle_count);
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

// Each tile turns the lattice by its own random angle.
static void trace_tile(RTCScene scene, const Vec3 *lattice, int samples, double floor_size,
                       Image *image, int tile)
{
    int across = image->width / TILE, left = tile % across * TILE, top = tile / across * TILE;
    Random random = random_stream(1, tile);
    double turn = random_between(&random, 0, 2 * M_PI), c = cos(turn), s = sin(turn);
    struct RTCRay16 rays = {0};
    _Alignas(64) int valid[RAYS];
    int open[RAYS] = {0};
    for (int i = 0; i < RAYS; i++) {
        int x = left + i % TILE, y = top + i / TILE;
        rays.org_x[i] = ((x + 0.5) / image->width - 0.5) * floor_size;
        rays.org_y[i] = 1e-5f;
        rays.org_z[i] = ((y + 0.5) / image->height - 0.5) * floor_size;
        rays.mask[i] = valid[i] = -1;
    }
    EmbreeContext context;
    embree_context_init(&context);
    for (const Vec3 *d = lattice; d < lattice + samples; d++) {
        for (int i = 0; i < RAYS; i++) {
            rays.dir_x[i] = c * d->x - s * d->z;
            rays.dir_y[i] = d->y;
            rays.dir_z[i] = s * d->x + c * d->z;
            rays.tfar[i] = INFINITY;
        }
        embree_occluded(16, valid, scene, &context, &rays);
        for (int i = 0; i < RAYS; i++)
            open[i] += rays.tfar[i] > 0;
    }
    for (int i = 0; i < RAYS; i++)
        *image_pixel(image, left + i % TILE, top + i / TILE) = (float)open[i] / samples;
}

static void trace_floor(RTCScene scene, int samples, double floor_size, Image *image)
{
    g_autofree Vec3 *lattice = g_new(Vec3, samples);
    for (int i = 0; i < samples; i++) {
        double share = (i + 0.5) / samples, angle = i * M_PI * (3 - sqrt(5));
        lattice[i] = vec3(sqrt(share) * cos(angle), sqrt(1 - share), sqrt(share) * sin(angle));
    }
#pragma omp parallel for schedule(dynamic, 16)
    for (int tile = 0; tile < image->width * image->height / RAYS; tile++)
        trace_tile(scene, lattice, samples, floor_size, image, tile);
}

static bool run(char **arguments, GError **error)
{
    g_autoptr(Mesh) mesh = mesh_read(arguments[0], error);
    if (!mesh)
        return false;
    int pixels = (int)strtol(arguments[2], NULL, 10), samples = (int)strtol(arguments[3], NULL, 10);
    g_autoptr(Image) image = image_new(pixels, pixels, 1);
    RTCDevice device = rtcNewDevice(NULL);
    RTCScene scene = build_scene(device, mesh);
    double start = omp_get_wtime();
    clock_t cpu_start = clock();
    trace_floor(scene, samples, strtod(arguments[1], NULL), image);
    printf("%.3f %.3f\n", omp_get_wtime() - start, (double)(clock() - cpu_start) / CLOCKS_PER_SEC);
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return image_write(image, arguments[4], error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 6 && run(argv + 1, &error))
        return 0;
    fprintf(stderr, "%s\n",
            error ? error->message : "usage: plain_loop MESH FLOOR_SIZE PIXELS SAMPLES IMAGE");
    return 2;
}
