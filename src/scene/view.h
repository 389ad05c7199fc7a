// What each pixel of an image shows: a receiver's map, or the scene through its camera.
//
// A map's columns run along the receiver's +X and its rows along +Z. Through the camera, casters
// hide what is behind them, and a receiver is seen only from its front. Pixels are sampled at their
// centres, and row 0 is at the top.
#pragma once

#include "scene/scene.h"

enum { VIEW_CAMERA = -1, VIEW_MAX_CORNERS = 32 };
enum { VIEW_MAP_SIDE = 512 }; // the pixels along a map's longer side, by default

typedef struct ViewPixel ViewPixel;

typedef struct {
    const Scene *scene;
    int receiver; // the one that is mapped, or VIEW_CAMERA
    int width, height;
    ViewPixel *pixels;
} View;

typedef struct {
    Vec3 position;
    Vec3 normal;  // a unit vector, on the side that is seen
    double depth; // from the camera; 0 on a map, and INFINITY where nothing is seen
    int receiver; // the one that is seen, or -1
    int caster;   // the one that is seen, or -1
} ViewPoint;

// `scene` must outlive the view.
View *view_new(const Scene *scene, int receiver, int width, int height);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

ViewPoint view_point(const View *view, int x, int y);

// Just that point's receiver, which is quicker.
int view_receiver(const View *view, int x, int y);

static inline bool view_shows_particles(const View *view)
{
    return view->receiver == VIEW_CAMERA && view->scene->particle_count > 0;
}

// The camera's ray through a pixel.
Ray view_ray(const View *view, int x, int y);

// Pixels from `left` and `top` up to, but not including, `right` and `bottom`.
typedef struct {
    int left, top, right, bottom;
} ViewRegion;

// The pixels that may show a part of the convex hull of at most VIEW_MAX_CORNERS points.
ViewRegion view_region(const View *view, const Vec3 *points, int count);

// Where a point falls in the image, in homogeneous form: at column x / z and row y / z, with pixel
// centres at whole numbers, if z is above 0. It is an affine function of the point.
Vec3 view_project(const View *view, Vec3 point);

// As view_region, for points in that form and an image of this size.
ViewRegion view_hull(const Vec3 *projected, int count, int width, int height);
