#include "trace/shadow.h"

#include "trace/tree.h"

static Raised raised_point(const Canvas *canvas, Vec3 point, double lift)
{
    double height = frame_to_local(&canvas->frame, point).y;
    return (Raised){canvas_project(canvas, vec3_along(point, canvas->frame.y, -height)),
                    height - lift};
}

static Raised raised_along(Raised start, Raised step, double t)
{
    return (Raised){vec3_along(start.foot, step.foot, t), start.height + step.height * t};
}

// Where the line through two points is at this height.
static Raised at_height(Raised a, Raised b, double height)
{
    return raised_along(a, raised_along(b, a, -1), (height - a.height) / (b.height - a.height));
}

static Raised raise_vertex(const Actor *actor, const float vertex[3])
{
    Raised point = actor->origin;
    for (int i = 0; i < 3; i++)
        point = raised_along(point, actor->axes[i], vertex[i]);
    return point;
}

// Whether a triangle passes through `height`, and if so along which segment.
static bool cut_triangle(const Actor *actor, const Mesh *mesh, uint32_t triangle, double height,
                         Raised cut[2])
{
    const uint32_t *corners = mesh->triangles[triangle];
    Vec3 up = vec3(actor->axes[0].height, actor->axes[1].height, actor->axes[2].height);
    bool above[3];
    for (int i = 0; i < 3; i++)
        above[i] = vec3_dot(up, mesh_vertex(mesh, corners[i])) > height - actor->origin.height;
    int count = 0;
    for (int i = 0; i < 3; i++)
        if (above[i] != above[(i + 1) % 3])
            cut[count++] =
                at_height(raise_vertex(actor, mesh->vertices[corners[i]]),
                          raise_vertex(actor, mesh->vertices[corners[(i + 1) % 3]]), height);
    return count > 0;
}

static void place_corners(Stage *stage, Actor *actor)
{
    OrientedBox box = caster_box(&stage->tracer->casters[actor->index]);
    Raised corners[8];
    actor->first_corner = (int)stage->corners->len;
    actor->lowest = INFINITY;
    for (int i = 0; i < 8; i++) {
        corners[i] = raised_point(stage->canvas, box_corner(&box, i),
                                  stage->tracer->solids[actor->index].lift);
        actor->lowest = MIN(actor->lowest, corners[i].height);
        actor->highest = MAX(actor->highest, corners[i].height);
    }
    for (int i = 0; i < 8; i++) {
        if (corners[i].height <= 0)
            continue;
        g_array_append_val(stage->corners, corners[i]);
        for (int axis = 1; axis < 8; axis *= 2) {
            if (corners[i ^ axis].height <= 0) {
                Raised cut = at_height(corners[i], corners[i ^ axis], 0);
                g_array_append_val(stage->corners, cut);
            }
        }
    }
    actor->corner_count = (int)stage->corners->len - actor->first_corner;
}

static void place_mesh(Stage *stage, Actor *actor, GHashTable *outlines)
{
    const Caster *caster = &stage->tracer->casters[actor->index];
    const Mesh *mesh = caster->mesh;
    if (!g_hash_table_contains(outlines, mesh))
        g_hash_table_insert(outlines, (gpointer)mesh, outline_new(mesh));
    actor->outline = g_hash_table_lookup(outlines, mesh);
    stage->most_edges = MAX(stage->most_edges, actor->outline->count);

    const Solid *solid = &stage->tracer->solids[actor->index];
    actor->origin = raised_point(stage->canvas, caster->frame.origin, solid->lift);
    for (int i = 0; i < 3; i++) {
        double size = solid->tree->radius;
        Vec3 step = vec3_mul(caster->shape.extent, vec3_scale(vec3(i == 0, i == 1, i == 2), size));
        Raised end = raised_point(stage->canvas, frame_to_world(&caster->frame, step), solid->lift);
        actor->axes[i] = raised_along((Raised){0}, raised_along(end, actor->origin, -1), 1 / size);
    }
    actor->waterline = g_array_new(FALSE, FALSE, sizeof(Raised));
    Raised cut[2];
    for (uint32_t i = 0; actor->lowest <= 0 && i < mesh->triangle_count; i++)
        if (cut_triangle(actor, mesh, i, 0, cut))
            g_array_append_vals(actor->waterline, cut, 2);
}

static void actor_clear(gpointer actor)
{
    g_clear_pointer(&((Actor *)actor)->waterline, g_array_unref);
}

Stage stage_new(const Tracer *tracer, const Canvas *canvas, double reach, GHashTable *outlines)
{
    Stage stage = {tracer,
                   canvas,
                   reach,
                   g_array_new(FALSE, FALSE, sizeof(Actor)),
                   g_array_new(FALSE, FALSE, sizeof(Raised)),
                   0};
    g_array_set_clear_func(stage.actors, actor_clear);
    const Receiver *receiver = &canvas->view->scene->receivers[canvas->receiver];
    for (int i = 0; i < tracer->caster_count; i++) {
        if (!tracer->receivers_occlude && !receiver_takes(receiver, i))
            continue;
        Actor actor = {.index = i};
        place_corners(&stage, &actor);
        if (actor.corner_count == 0)
            continue;
        if (tracer->solids[i].tree)
            place_mesh(&stage, &actor, outlines);
        g_array_append_val(stage.actors, actor);
    }
    return stage;
}

void stage_clear(Stage *stage)
{
    g_array_unref(stage->actors);
    g_array_unref(stage->corners);
}

ViewRegion stage_region(const Stage *stage, const Actor *actor, Vec3 slide)
{
    const Raised *corners = &g_array_index(stage->corners, Raised, actor->first_corner);
    Vec3 shadows[VIEW_MAX_CORNERS];
    for (int i = 0; i < actor->corner_count; i++)
        shadows[i] = vec3_along(corners[i].foot, slide, corners[i].height);
    return view_hull(shadows, actor->corner_count, stage->canvas->width, stage->canvas->height);
}

Shadow shadow_new(const Stage *stage)
{
    size_t words = (size_t)stage->canvas->height * stage->canvas->row_words;
    return (Shadow){g_new0(uint64_t, words), g_new0(uint64_t, words),
                    g_new(uint32_t, stage->most_edges)};
}

void shadow_clear(Shadow *shadow)
{
    g_free(shadow->blocked);
    g_free(shadow->crossings);
    g_free(shadow->folds);
}

// One direction, and the caster whose shadow is being drawn.
typedef struct {
    Shadow *shadow;
    const Stage *stage;
    Vec3 direction;
    Vec3 slide;     // how a shadow moves on the canvas as a point rises by 1
    double ceiling; // the height at which rays end
    const Actor *actor;
    ViewRegion region;
} Light;

static Vec3 shadow_of(const Light *light, Raised point)
{
    return vec3_along(point.foot, light->slide, point.height);
}

// Cuts off the part of a segment where a linear function, with these values at its ends, is below
// 0.
static bool keep_positive(Vec3 *a, Vec3 *b, double at_a, double at_b)
{
    if (at_a < 0 && at_b < 0)
        return false;
    if (at_a < 0 || at_b < 0)
        *(at_a < 0 ? a : b) = vec3_along(*a, vec3_sub(*b, *a), at_a / (at_a - at_b));
    return true;
}

// Starts a new run in each row that a segment of shadow crosses.
static void mark_crossings(const Light *light, Vec3 a, Vec3 b)
{
    const double slack = 1e-6; // of a row, so that no row slips between two segments
    ViewRegion r = light->region;
    if (!keep_positive(&a, &b, a.y - (r.top - 0.5) * a.z, b.y - (r.top - 0.5) * b.z) ||
        !keep_positive(&a, &b, (r.bottom - 0.5) * a.z - a.y, (r.bottom - 0.5) * b.z - b.y) ||
        !keep_positive(&a, &b, a.x - (r.left - 0.5) * a.z, b.x - (r.left - 0.5) * b.z) ||
        !keep_positive(&a, &b, (r.right - 0.5) * a.z - a.x, (r.right - 0.5) * b.z - b.x) ||
        !(a.z > 0 && b.z > 0))
        return;
    a = vec3_scale(a, 1 / a.z);
    b = vec3_scale(b, 1 / b.z);
    int top = (int)(MIN(a.y, b.y) + 1 - slack), bottom = (int)(MAX(a.y, b.y) + 1 + slack);
    double slope = a.y == b.y ? 0 : (b.x - a.x) / (b.y - a.y);
    for (int y = MAX(top, r.top); y < MIN(bottom, r.bottom); y++) {
        double crossing = CLAMP(a.x + (y - a.y) * slope, MIN(a.x, b.x), MAX(a.x, b.x));
        unsigned x = CLAMP((int)(crossing + 1), r.left, r.right);
        light->shadow->crossings[(size_t)y * light->stage->canvas->row_words + x / 64] |=
            (uint64_t)1 << x % 64;
    }
}

// Marks the part of an edge that rays can reach.
static void mark_edge(const Light *light, Raised a, Raised b)
{
    Raised low = a.height < b.height ? a : b, high = a.height < b.height ? b : a;
    if (high.height < 0 || low.height > light->ceiling)
        return;
    mark_crossings(light, shadow_of(light, low.height < 0 ? at_height(low, high, 0) : low),
                   shadow_of(light, high.height > light->ceiling
                                        ? at_height(low, high, light->ceiling)
                                        : high));
}

// A mesh's shadow ends at its folds and open edges, and where rays start or end on its surface.
static void mark_outline(const Light *light)
{
    const Actor *actor = light->actor;
    const Tracer *tracer = light->stage->tracer;
    const Mesh *mesh = tracer->casters[actor->index].mesh;
    Vec3 direction =
        vec3_normalise(solid_direction(&tracer->solids[actor->index], light->direction));
    int count = tracer->kernel->find_folds(actor->outline, direction, light->shadow->folds);
    for (int i = 0; i < count; i++) {
        uint32_t edge = light->shadow->folds[i];
        float(*ends)[3] = actor->outline->blocks[edge / BLOCK_EDGES].ends[edge % BLOCK_EDGES];
        mark_edge(light, raise_vertex(actor, ends[0]), raise_vertex(actor, ends[1]));
    }
    const Raised *waterline = (const Raised *)actor->waterline->data;
    for (guint i = 0; i < actor->waterline->len; i += 2)
        mark_crossings(light, waterline[i].foot, waterline[i + 1].foot);
    Raised cut[2];
    for (uint32_t i = 0; actor->highest > light->ceiling && i < mesh->triangle_count; i++)
        if (cut_triangle(actor, mesh, i, light->ceiling, cut))
            mark_crossings(light, shadow_of(light, cut[0]), shadow_of(light, cut[1]));
}

typedef struct {
    uint64_t *row;
    unsigned first, end;
} Run;

// Runs whose rays wait to be traced.
typedef struct {
    Packet packet;
    Run runs[PACKET_SIZE];
} Queue;

static void fill(Run run)
{
    for (unsigned x = run.first; x < run.end; x = (x | 63) + 1) {
        uint64_t bits = ~(uint64_t)0 << x % 64;
        run.row[x / 64] |= (x | 63) < run.end ? bits : bits & ~(~(uint64_t)0 << run.end % 64);
    }
}

static void flush(Queue *queue, const Tree *tree)
{
    for (unsigned lanes = tree_trace(tree, &queue->packet); lanes; lanes &= lanes - 1)
        fill(queue->runs[__builtin_ctz(lanes)]);
}

enum { QUEUES = 16, QUEUE_WIDTH = 32 };

// Queues the ray from the middle of a run. Each queue takes narrow columns of the canvas, so that
// the rays in a packet lie close together.
static void queue_run(const Light *light, Queue *queues, int y, int first, int end,
                      const float direction[3])
{
    const Canvas *canvas = light->stage->canvas;
    const Solid *solid = &light->stage->tracer->solids[light->actor->index];
    int middle = (first + end) / 2;
    Vec3 position = canvas_position(&canvas->rows[y], middle);
    Vec3 o = solid_point(solid, vec3_along(position, canvas->frame.y, solid->lift));
    if (!tree_in_range(o))
        return;
    Queue *queue = &queues[middle / QUEUE_WIDTH % QUEUES];
    int lane =
        packet_add(&queue->packet, (const float[]){o.x, o.y, o.z}, direction, light->stage->reach);
    queue->runs[lane] = (Run){light->shadow->blocked + (size_t)y * canvas->row_words, first, end};
    if (queue->packet.count == PACKET_SIZE)
        flush(queue, solid->tree);
}

static void trace_runs(const Light *light, Queue *queues)
{
    const Canvas *canvas = light->stage->canvas;
    const Solid *solid = &light->stage->tracer->solids[light->actor->index];
    Vec3 d = solid_direction(solid, light->direction);
    const float direction[] = {d.x, d.y, d.z};
    ViewRegion region = light->region;
    for (int y = region.top; y < region.bottom; y++) {
        uint64_t *words = light->shadow->crossings + (size_t)y * canvas->row_words;
        int first = MAX(region.left, canvas->rows[y].first),
            end = MIN(region.right, canvas->rows[y].end);
        for (int word = region.left / 64; word <= region.right / 64; word++) {
            for (; words[word]; words[word] &= words[word] - 1) {
                int x = 64 * word + __builtin_ctzll(words[word]);
                if (x > first && x < end) {
                    queue_run(light, queues, y, first, x, direction);
                    first = x;
                }
            }
        }
        if (first < end)
            queue_run(light, queues, y, first, end, direction);
    }
    for (int i = 0; i < QUEUES; i++)
        if (queues[i].packet.count > 0)
            flush(&queues[i], solid->tree);
}

void shadow_cast(Shadow *shadow, const Stage *stage, Vec3 direction)
{
    const Canvas *canvas = stage->canvas;
    const Receiver *receiver = &canvas->view->scene->receivers[canvas->receiver];
    double size = receiver->size_x + receiver->size_z;
    Raised step =
        raised_along(raised_point(canvas, vec3_along(canvas->frame.origin, direction, size), 0),
                     raised_point(canvas, canvas->frame.origin, 0), -1);
    Light light = {shadow, stage, direction, vec3_scale(step.foot, -1 / step.height),
                   .ceiling = stage->reach * vec3_dot(direction, canvas->frame.y)};
    Queue queues[QUEUES] = {0};
    for (guint i = 0; i < stage->actors->len; i++) {
        light.actor = &g_array_index(stage->actors, Actor, i);
        light.region = stage_region(stage, light.actor, light.slide);
        if (light.actor->lowest > light.ceiling || light.region.left >= light.region.right ||
            light.region.top >= light.region.bottom)
            continue;
        if (light.actor->outline) {
            mark_outline(&light);
            trace_runs(&light, queues);
        } else {
            stage->tracer->kernel->cast_shadow(shadow->blocked, canvas, light.region,
                                               &stage->tracer->solids[light.actor->index],
                                               direction, stage->reach);
        }
    }
}
