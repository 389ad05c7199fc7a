#include "runtime/blobs.h"

#include "runtime/steps.h"

// In bounding radii. It is LIGHT_MAX_HEIGHT in fits/runtime/placement.formula.
#define LIGHT_MAX_HEIGHT 32.0

// A light that is far above a plane looks the same from there if it is larger and dimmer, and then
// it is within a model's reach. A point becomes a sphere in this way.
static BlobSource magnified(BlobSource source, Plane plane)
{
    double height = vec3_dot(vec3_sub(source.frame.origin, plane.point), plane.normal);
    if (source.is_point)
        source.shape = (Shape){SHAPE_SPHERE, vec3(1, 1, 1)};
    double growth = height / LIGHT_MAX_HEIGHT / shape_bounding_radius(source.shape);
    if (source.is_point || (growth > 1 && vec3_largest(source.light) > 0)) {
        source.shape = shape_scaled(source.shape, growth);
        source.light = vec3_scale(source.light, 1 / (growth * growth));
        source.strength /= growth * growth;
    }
    return source;
}

static int place(const Family *family, const BlobSource *source, Plane plane,
                 Placement placements[FAMILY_MAX_PLACEMENTS], GError **error)
{
    if (!source->is_point)
        return family_place(family, source->shape, &source->frame, plane, placements, error);
    // It needs no model, so the family needn't have a sphere.
    if (source->shape.extent.x <= 0)
        return 0;
    placements[0] = (Placement){NULL, stance_aligned(source->shape, &source->frame, plane), 1};
    return 1;
}

static BlobPlacement placement_record_of(const Placement *placement, const BlobSource *source,
                                         const Receiver *receiver)
{
    const Stance *s = &placement->stance;
    Vec3 e = s->shape.extent, foot = frame_to_local(&receiver->frame, s->frame.origin);
    Vec3 heading = frame_direction_to_local(&receiver->frame, s->frame.x);
    return (BlobPlacement){.shape = s->shape.kind,
                           .pose = s->pose,
                           .share = placement->share,
                           .extent = {e.x, e.y, e.z},
                           .height = s->height,
                           .along = {s->along.x, s->along.y, s->along.z},
                           .up = {s->up.x, s->up.y, s->up.z},
                           .across = {s->across.x, s->across.y, s->across.z},
                           .radius = s->radius,
                           .foot = {foot.x, foot.z},
                           .heading = {heading.x, heading.z},
                           .light = {source->light.x, source->light.y, source->light.z},
                           .strength = source->strength,
                           .range = source->range};
}

typedef struct {
    BlobPlacement placement;
    BlobReceiver receiver;
    float cutoff;
} QuadInputs;

// Adds the QuadInputs of the pair's placements to `inputs`.
static bool add_pair(const BlobSet *set, Pair pair, GArray *inputs, GError **error)
{
    const Receiver *receiver = &set->scene->receivers[pair.receiver];
    Plane plane = {receiver->frame.origin, receiver->frame.y};
    BlobSource source = magnified(pairs_source(set->scene, pair.source), plane);
    Placement placements[FAMILY_MAX_PLACEMENTS];
    int count = place(set->family, &source, plane, placements, error);
    BlobReceiver at_origin = {.rotation = {0, 0, 0, 1},
                              .extent_x = receiver->size_x / 2,
                              .extent_z = receiver->size_z / 2};
    for (int i = 0; i < count; i++) {
        QuadInputs added = {placement_record_of(&placements[i], &source, receiver), at_origin,
                            set->settings.cutoff};
        g_array_append_val(inputs, added);
    }
    return count >= 0;
}

static ReceiverBlobs receiver_blobs(Evaluator *quad, const GArray *inputs)
{
    ReceiverBlobs own = {.blobs = g_new(Blob, inputs->len)};
    step_run(quad, STEP_QUAD, inputs->data, own.blobs, inputs->len);
    for (guint i = 0; i < inputs->len; i++)
        if (own.blobs[i].share > 0)
            own.blobs[own.count++] = own.blobs[i];
    own.blobs = g_renew(Blob, own.blobs, own.count);

    g_autofree Box *boxes = g_new(Box, own.count);
    for (int i = 0; i < own.count; i++) {
        const Blob *blob = &own.blobs[i];
        Vec3 centre = vec3(blob->centre[0], 0, blob->centre[2]);
        Vec3 half = vec3(blob->side_u[0], 0, blob->side_v[2]);
        boxes[i] = (Box){vec3_sub(centre, half), vec3_add(centre, half)};
    }
    own.tree = box_tree_new(boxes, own.count);
    return own;
}

BlobSet *blobs_new(const Scene *scene, const Family *family, const BlobSettings *settings,
                   GError **error)
{
    g_autoptr(BlobSet) set = g_new(BlobSet, 1);
    *set = (BlobSet){scene,
                     family,
                     *settings,
                     pairs_find(scene, settings, error),
                     g_new0(ReceiverBlobs, scene->receiver_count),
                     0};
    if (!set->pairs)
        return NULL;
    g_autoptr(Evaluator) quad = evaluator_new(step_graph(STEP_QUAD), NULL, PRECISION_FLOAT);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(QuadInputs));
    const Pair *pairs = (const Pair *)set->pairs->data;
    guint next = 0;
    for (int r = 0; r < scene->receiver_count; r++) {
        for (; next < set->pairs->len && pairs[next].receiver == r; next++)
            if (!add_pair(set, pairs[next], inputs, error))
                return NULL;
        set->receivers[r] = receiver_blobs(quad, inputs);
        g_array_set_size(inputs, 0);
        set->count += set->receivers[r].count;
    }
    return g_steal_pointer(&set);
}

void blobs_free(BlobSet *set)
{
    for (int r = 0; r < set->scene->receiver_count; r++) {
        g_free(set->receivers[r].blobs);
        box_tree_free(set->receivers[r].tree);
    }
    g_free(set->receivers);
    g_clear_pointer(&set->pairs, g_array_unref);
    g_free(set);
}

const Model *blob_model(const Family *family, const Blob *blob)
{
    int number = (int)blob->model;
    return number == BLOB_DISTANT ? NULL
                                  : family->models[row_index(row_find(number / 4, number % 4))];
}
