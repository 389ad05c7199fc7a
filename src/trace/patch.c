#include "trace/patch.h"

bool patch_shows(const Patch *patch, int x, int y)
{
    return view_receiver(patch->view, patch->region.left + x,
                         patch->region.top + y * patch->row_stride) == patch->receiver;
}

Vec3 patch_project(const Patch *patch, Vec3 point)
{
    Vec3 p = view_project(patch->view, point);
    return vec3(p.x - patch->region.left * p.z, (p.y - patch->region.top * p.z) / patch->row_stride,
                p.z);
}

static PatchRow find_row(const Patch *patch, int y)
{
    PatchRow row = {.end = patch->width};
    while (row.first < row.end && !patch_shows(patch, row.first, y))
        row.first++;
    while (row.first < row.end && !patch_shows(patch, row.end - 1, y))
        row.end--;
    if (row.first == row.end)
        return row;
    int left = patch->region.left, view_y = patch->region.top + y * patch->row_stride;
    row.start = view_point(patch->view, left + row.first, view_y).position;
    Vec3 last = view_point(patch->view, left + row.end - 1, view_y).position;
    double ratio = patch_project(patch, row.start).z / patch_project(patch, last).z;
    int steps = MAX(row.end - 1 - row.first, 1);
    row.step = vec3_scale(vec3_sub(last, row.start), ratio / steps);
    row.bend = (ratio - 1) / steps;
    return row;
}

Patch patch_new(const View *view, int receiver, ViewRegion region, int row_stride)
{
    Patch patch = {view,
                   receiver,
                   view->scene->receivers[receiver].frame,
                   region,
                   row_stride,
                   .width = region.right - region.left,
                   .height = (region.bottom - region.top + row_stride - 1) / row_stride};
    patch.row_words = patch.width / 64 + 1;
    patch.rows = g_new(PatchRow, patch.height);
    for (int y = 0; y < patch.height; y++)
        patch.rows[y] = find_row(&patch, y);
    return patch;
}

void patch_clear(Patch *patch)
{
    g_free(patch->rows);
}
