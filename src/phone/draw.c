#include "phone/draw.h"

#include <omp.h>

#include "phone/focus.h"
#include "phone/stages.h"
#include "runtime/layers.h"

enum { RECORDS_AT_ONCE = 3 * 256, ROWS_A_TURN = 4 };

// One draw call.
typedef struct {
    const PhoneFrame *frame;
    const PhoneDraw *draw;
    const Pass *pass;
    const View *view;
    const Focus *focus; // or NULL, for every pixel
    const Image *texture;
    Image *target; // on the frame, a focus's pixels are its one row
} Job;

// One thread's share of it: every so many rows.
typedef struct {
    const Job *job;
    PixelStage *stage;
    float *targets[STAGES_MAX_PIXELS]; // of the pixels that wait to be shaded
    int waiting;
    size_t runs;
} Painter;

static float blend_factor(BlendFactor factor, float colour, float alpha, float old)
{
    const float factors[BLEND_FACTOR_COUNT] = {[BLEND_ONE] = 1,
                                               [BLEND_SRC_COLOR] = colour,
                                               [BLEND_ONE_MINUS_SRC_COLOR] = 1 - colour,
                                               [BLEND_SRC_ALPHA] = alpha,
                                               [BLEND_DST_COLOR] = old,
                                               [BLEND_ONE_MINUS_SRC_ALPHA] = 1 - alpha};
    return factors[factor];
}

// A pixel may be among those that wait more than once, so they are blended in turn.
static void flush(Painter *painter)
{
    const Job *job = painter->job;
    Blend blend = phone_stage_blend(job->frame, job->draw->stage);
    bool is_texture = job->pass->target;
    pixel_stage_run(painter->stage, painter->waiting);
    for (int i = 0; i < painter->waiting; i++) {
        const float *colour = painter->stage->colours[i];
        float *target = painter->targets[i];
        for (int c = 0; c < (is_texture ? 4 : image_colours(job->target)); c++) {
            float mixed = colour[c] * blend_factor(blend.source, colour[c], colour[3], target[c]) +
                          target[c] * blend_factor(blend.frame, colour[c], colour[3], target[c]);
            target[c] = is_texture ? (float)(int)(CLAMP(mixed, 0, 1) * 255 + 0.5f) / 255 : mixed;
        }
    }
    painter->runs += painter->waiting;
    painter->waiting = 0;
}

// Stands in for the depth test: the pixel shows the triangle's receiver, or one in its plane.
static bool is_seen(const View *view, int receiver, int x, int y)
{
    int shown = view_receiver(view, x, y);
    return shown == receiver ||
           (shown >= 0 && layers_share_a_plane(&view->scene->receivers[shown],
                                               &view->scene->receivers[receiver]));
}

// A pixel on an edge belongs to just one of the two triangles that share it.
static bool is_inside(Vec3 edge, double side)
{
    return side > 0 || (side == 0 && (edge.x > 0 || (edge.x == 0 && edge.y > 0)));
}

typedef struct {
    const float *const *corners;
    Vec3 edges[3];
} Triangle;

// If it covers a place, in pixels, that place waits to be shaded into `target`.
static inline void paint(Painter *painter, const Triangle *triangle, double x, double y,
                         float *target)
{
    const Vec3 *edges = triangle->edges;
    const float *const *corners = triangle->corners;
    Vec3 pixel = vec3(x, y, 1);
    double a = vec3_dot(edges[0], pixel), b = vec3_dot(edges[1], pixel);
    double c = vec3_dot(edges[2], pixel);
    if (!is_inside(edges[0], a) || !is_inside(edges[1], b) || !is_inside(edges[2], c))
        return;
    int size = painter->stage->size;
    float second = b / (a + b + c), third = c / (a + b + c);
    float *passed = painter->stage->passed + (size_t)painter->waiting * size;
    for (int k = 0; k < size; k++)
        passed[k] = corners[0][k] + second * (corners[1][k] - corners[0][k]) +
                    third * (corners[2][k] - corners[0][k]);
    painter->targets[painter->waiting++] = target;
    if (painter->waiting == STAGES_MAX_PIXELS)
        flush(painter);
}

static void paint_region(Painter *painter, const Triangle *triangle, ViewRegion region,
                         int receiver)
{
    const Job *job = painter->job;
    for (int y = region.top; y < region.bottom; y++) {
        if (y / ROWS_A_TURN % omp_get_num_threads() != omp_get_thread_num())
            continue;
        for (int x = region.left; x < region.right; x++)
            if (!job->pass->is_decal || is_seen(job->view, receiver, x, y))
                paint(painter, triangle, x, y, image_pixel(job->target, x, y));
    }
}

// No triangle leaves its tile.
static void paint_nodes(Painter *painter, const Triangle *triangle, ViewRegion region)
{
    const Job *job = painter->job;
    int left = region.left - region.left % job->frame->width;
    int top = region.top - region.top % job->frame->height;
    for (int i = 0; i < job->focus->node_count; i++) {
        int x = left + job->focus->nodes[i][0], y = top + job->focus->nodes[i][1];
        if (x >= region.left && x < region.right && y >= region.top && y < region.bottom)
            paint(painter, triangle, x, y, image_pixel(job->target, x, y));
    }
}

// In homogeneous coordinates, so that nothing need be clipped. Olano and Greer, "Triangle scan
// conversion using 2D homogeneous coordinates", 1997.
static void draw_triangle(Painter *painter, const float *const corners[3], int receiver)
{
    const Job *job = painter->job;
    int width = job->pass->target ? job->target->width : job->view->width;
    int height = job->pass->target ? job->target->height : job->view->height;
    Vec3 at[3];
    for (int i = 0; i < 3; i++) {
        double x = corners[i][0], y = corners[i][1], w = corners[i][3];
        at[i] = vec3(((x + w) * width - w) / 2, ((y + w) * height - w) / 2, w);
    }
    double area = vec3_dot(at[0], vec3_cross(at[1], at[2]));
    if (area == 0)
        return;
    Triangle triangle = {.corners = corners};
    for (int i = 0; i < 3; i++)
        triangle.edges[i] =
            vec3_scale(vec3_cross(at[(i + 1) % 3], at[(i + 2) % 3]), area < 0 ? -1 : 1);
    const Focus *focus = job->focus;
    if (!focus)
        paint_region(painter, &triangle, view_hull(at, 3, width, height), receiver);
    else if (job->pass->target)
        paint_nodes(painter, &triangle, view_hull(at, 3, width, height));
    else
        for (int i = 0; i < job->target->width; i++)
            paint(painter, &triangle, focus->pixels[i].x, focus->pixels[i].y,
                  image_pixel(job->target, i, 0));
}

static void draw_records(Painter *painter, const float *passed, int first, int count)
{
    const Job *job = painter->job;
    size_t size = painter->stage->size;
    for (int quad = 0; quad < count * job->pass->quads; quad++) {
        const float *at = passed + 4 * size * quad;
        draw_triangle(painter, (const float *[]){at, at + size, at + 2 * size}, -1);
        draw_triangle(painter, (const float *[]){at + 2 * size, at + size, at + 3 * size}, -1);
    }
    for (int i = 0; !job->pass->quads && i < count; i += 3) {
        const float *at = passed + size * i;
        const float *record = job->draw->records + (size_t)(first + i) * job->pass->instance->size;
        draw_triangle(painter, (const float *[]){at, at + size, at + 2 * size},
                      job->frame->receivers[(int)record[3]]);
    }
}

// Gives how often the pixel stage ran.
static size_t draw_job(const Job *job, Precision precision)
{
    size_t runs = 0;
    float *passed = NULL;
#pragma omp parallel reduction(+ : runs) if (!job->focus)
    {
        g_autoptr(PixelStage) stage =
            pixel_stage_new(job->frame, job->draw, job->texture, precision);
        Painter painter = {.job = job, .stage = stage};
        for (int first = 0; first < job->draw->count; first += RECORDS_AT_ONCE) {
            int count = MIN(RECORDS_AT_ONCE, job->draw->count - first);
#pragma omp single
            {
                g_free(passed);
                passed = stages_run_vertices(job->frame, job->draw, job->view, first, count);
            }
            draw_records(&painter, passed, first, count);
#pragma omp barrier
        }
        if (painter.waiting)
            flush(&painter);
        runs += painter.runs;
    }
    g_free(passed);
    return runs;
}

// With a focus, most of a sky is neither drawn nor read, and clearing it would take most of the
// time.
static Image *target_new(const PhoneFrame *frame, PhoneStage stage, const Focus *focus)
{
    Image *target = g_new(Image, 1);
    *target = (Image){.channels = 4};
    phone_target_size(frame, stage, &target->width, &target->height);
    size_t texels = (size_t)target->width * target->height;
    target->samples = g_new(float, 4 * texels);
    const float *clear = frame->phone->passes[stage].target->clear;
    if (!focus || stage != STAGE_SKY) {
        for (size_t i = 0; i < texels; i++)
            memcpy(target->samples + 4 * i, clear, sizeof(float[4]));
        return target;
    }
    for (int top = 0; top < target->height; top += frame->height)
        for (int left = 0; left < target->width; left += frame->width)
            for (int i = 0; i < focus->node_count; i++)
                memcpy(image_pixel(target, left + focus->nodes[i][0], top + focus->nodes[i][1]),
                       clear, sizeof(float[4]));
    return target;
}

static void draw_frame(const PhoneFrame *frame, Precision precision, const View *view,
                       const Focus *focus, Image *image, double *overdraw)
{
    // Each texture is read only by the stages that draw into the next one, or on the frame.
    g_autoptr(Image) read = NULL;
    g_autoptr(Image) written = NULL;
    const Pass *passes = frame->phone->passes;
    double shown = (double)MAX(frame->pixels, 1);
    guint next = 0;
    for (PhoneStage stage = frame->width ? 0 : STAGE_GLOW; stage < STAGE_COUNT; stage++) {
        const Pass *pass = &passes[stage];
        if (stage == 0 || pass->target != passes[stage - 1].target) {
            g_clear_pointer(&read, image_free);
            read = written;
            written = pass->target ? target_new(frame, stage, focus) : NULL;
        }
        for (; next < frame->draws->len && phone_frame_draw(frame, next)->stage == stage; next++) {
            Job job = {frame, phone_frame_draw(frame, next), pass, view, focus,
                       read,  written ? written : image};
            double runs = (double)draw_job(&job, precision);
            if (overdraw)
                overdraw[next] = runs / (written ? PHONE_SCREEN_PIXELS : shown);
        }
    }
}

void phone_draw(const PhoneFrame *frame, Precision precision, const View *view, Image *image,
                double *overdraw)
{
    draw_frame(frame, precision, view, NULL, image, overdraw);
}

void phone_draw_points(const PhoneFrame *frame, Precision precision, const View *view,
                       const Vec3 *points, int count, float *visibility)
{
    g_auto(Focus) focus = focus_new(frame, view, points, count);
    for (int i = 0; i < count; i++)
        visibility[i] = 1;
    draw_frame(frame, precision, view, &focus, &(Image){count, 1, 1, visibility}, NULL);
}
