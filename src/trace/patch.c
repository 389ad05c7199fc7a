#include "trace/canvas.h"

bool canvas_shows(const Canvas *canvas, int x, int y)
{
    return view_receiver(canvas->view, canvas->region.left + x,
                         canvas->region.top + y * canvas->row_stride) == canvas->receiver;
}

Vec3 canvas_project(const Canvas *canvas, Vec3 point)
{
    Vec3 p = view_project(canvas->view, point);
    return vec3(p.x - canvas->region.left * p.z,
                (p.y - canvas->region.top * p.z) / canvas->row_stride, p.z);
}

static CanvasRow find_row(const Canvas *canvas, int y)
{
    CanvasRow row = {.end = canvas->width};
    while (row.first < row.end && !canvas_shows(canvas, row.first, y))
        row.first++;
    while (row.first < row.end && !canvas_shows(canvas, row.end - 1, y))
        row.end--;
    if (row.first == row.end)
        return row;
    int left = canvas->region.left, view_y = canvas->region.top + y * canvas->row_stride;
    row.start = view_point(canvas->view, left + row.first, view_y).position;
    Vec3 last = view_point(canvas->view, left + row.end - 1, view_y).position;
    double ratio = canvas_project(canvas, row.start).z / canvas_project(canvas, last).z;
    int steps = MAX(row.end - 1 - row.first, 1);
    row.step = vec3_scale(vec3_sub(last, row.start), ratio / steps);
    row.bend = (ratio - 1) / steps;
    return row;
}

Canvas canvas_new(const View *view, int receiver, ViewRegion region, int row_stride)
{
    Canvas canvas = {view,
                     receiver,
                     view->scene->receivers[receiver].frame,
                     region,
                     row_stride,
                     .width = region.right - region.left,
                     .height = (region.bottom - region.top + row_stride - 1) / row_stride};
    canvas.row_words = canvas.width / 64 + 1;
    canvas.rows = g_new(CanvasRow, canvas.height);
    for (int y = 0; y < canvas.height; y++)
        canvas.rows[y] = find_row(&canvas, y);
    return canvas;
}

void canvas_clear(Canvas *canvas)
{
    g_free(canvas->rows);
}
