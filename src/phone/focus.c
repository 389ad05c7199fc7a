#include "phone/focus.h"

// In texels: one for the layer's filter, one for the fill, and a little for a place in half.
#define REACH 2.0625

// As phone_patch in fits/runtime/phone_common.formula begins.
typedef struct {
    float first[2], nodes[2], spacing[2];
} Patch;

static const Patch *only_patch(const PhoneFrame *frame)
{
    guint i = 0;
    while (phone_frame_draw(frame, i)->stage != STAGE_GATHER)
        i++;
    return (const Patch *)phone_frame_draw(frame, i)->records;
}

Focus focus_new(const PhoneFrame *frame, const View *view, const Vec3 *points, int count)
{
    const Patch *patch = only_patch(frame);
    size_t texels = (size_t)frame->width * frame->height;
    Focus focus = {g_new(Vec3, count), g_malloc_n(texels, sizeof *focus.nodes), 0};
    g_autofree bool *is_listed = g_new0(bool, texels);
    for (int i = 0; i < count; i++) {
        focus.pixels[i] = view_project(view, points[i]);
        Vec3 local = frame_to_local(&view->scene->receivers[view->receiver].frame, points[i]);
        double u = patch->first[0] + (patch->nodes[0] - 1) / 2 + local.x / patch->spacing[0];
        double v = patch->first[1] + (patch->nodes[1] - 1) / 2 + local.z / patch->spacing[1];
        for (int y = MAX((int)ceil(v - REACH), 0); y <= MIN(v + REACH, frame->height - 1); y++) {
            for (int x = MAX((int)ceil(u - REACH), 0); x <= MIN(u + REACH, frame->width - 1); x++) {
                bool *listed = &is_listed[(size_t)y * frame->width + x];
                if (!*listed)
                    memcpy(focus.nodes[focus.node_count++], (int[]){x, y}, sizeof *focus.nodes);
                *listed = true;
            }
        }
    }
    return focus;
}

void focus_clear(Focus *focus)
{
    g_free(focus->pixels);
    g_free(focus->nodes);
}
