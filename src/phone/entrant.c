#include "phone/entrant.h"

#include "phone/draw.h"

// The default nodes along a lone square receiver: see phone_defaults.
enum { FLOOR_CELLS = 64 };

// Such a floor's layer, with its border, and buffers that nearly any caster fits in.
static const PhoneRoom usual_room = {FLOOR_CELLS + 2, FLOOR_CELLS + 2, 40, 3, 96};

// The caster and the floor that some of a trial's points share.
typedef struct {
    const Caster *caster;
    Frame floor;
} Setting;

static Setting setting_of(const Entrant *entrant, const Trial *trial, int index)
{
    return (Setting){trial_caster(trial, index), trial_floor(trial, index, entrant->floor_side)};
}

static bool draw_setting(const Entrant *entrant, Setting setting, const Vec3 *points, int count,
                         float *visibility, GError **error)
{
    const PhoneSubject *subject = entrant->subject;
    Receiver floor = {
        .size_x = entrant->floor_side, .size_z = entrant->floor_side, .frame = setting.floor};
    Scene scene = {.casters = (Caster *)setting.caster,
                   .caster_count = 1,
                   .receivers = &floor,
                   .receiver_count = 1};
    g_autoptr(View) view = view_new(&scene, 0, 1, 1);
    PhoneOptions options = {subject->settings, .room = usual_room};
    options.settings.cell = 0;
    g_autoptr(PhoneFrame) frame = phone_frame_new(subject->phone, &options, view, error);
    if (frame)
        phone_draw_points(frame, entrant->precision, view, points, count, visibility);
    return frame != NULL;
}

// The points from `first` on that have its caster: a frame for each floor that they are on.
static bool draw_caster(const Entrant *entrant, const Trial *trial, int first, float *occlusion,
                        GError **error)
{
    int count = 0;
    while (first + count < trial_size(trial) &&
           trial_caster(trial, first + count) == trial_caster(trial, first))
        count++;
    g_autofree int *waiting = g_new(int, count);
    g_autofree int *taken = g_new(int, count);
    g_autofree Vec3 *points = g_new(Vec3, count);
    g_autofree float *visibility = g_new(float, count);
    for (int i = 0; i < count; i++)
        waiting[i] = first + i;
    while (count > 0) {
        Setting setting = setting_of(entrant, trial, waiting[0]);
        int left = 0, size = 0;
        for (int i = 0; i < count; i++) {
            Vec3 middle = setting_of(entrant, trial, waiting[i]).floor.origin;
            if (vec3_length(vec3_sub(middle, setting.floor.origin)) > entrant->floor_side / 2) {
                waiting[left++] = waiting[i];
            } else {
                taken[size] = waiting[i];
                points[size++] = trial_point(trial, waiting[i]);
            }
        }
        if (!draw_setting(entrant, setting, points, size, visibility, error))
            return false;
        for (int i = 0; i < size; i++)
            occlusion[taken[i]] = 1 - visibility[i];
        count = left;
    }
    return true;
}

static bool draw_trial(const Entrant *entrant, const Trial *trial, float *occlusion, GError **error)
{
    GError *failure = NULL;
    int earliest = G_MAXINT;
#pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < trial_size(trial); i++) {
        g_autoptr(GError) own = NULL;
        if ((i > 0 && trial_caster(trial, i) == trial_caster(trial, i - 1)) ||
            draw_caster(entrant, trial, i, occlusion, &own))
            continue;
#pragma omp critical
        if (i < earliest) {
            earliest = i;
            g_clear_error(&failure);
            failure = g_steal_pointer(&own);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return earliest == G_MAXINT;
}

Entrant phone_entrant(const PhoneSubject *subject, Precision precision)
{
    double cell = subject->settings.cell > 0 ? subject->settings.cell : PHONE_TYPICAL_CELL;
    return (Entrant){&subject->phone->family, precision, draw_trial, subject, FLOOR_CELLS * cell};
}
