#include "model/family.h"

#include "base/text.h"

bool family_find(const ModelSet *set, const char *name, Family *family, GError **error)
{
    ModelSet occlusion = model_set_occlusion(set);
    g_autofree const char **known = model_set_families(&occlusion);
    if (!name)
        name = g_strv_contains(known, "tuned")        ? "tuned"
               : g_strv_contains(known, "simplified") ? "simplified"
               : known[0]                             ? known[0]
                                                      : "tuned";
    if (!g_strv_contains(known, name)) {
        g_autofree char *hint = text_suggest(name, known);
        return fail_input(error, "unknown family \"%s\"; %s", name, hint);
    }
    *family = (Family){.name = text_intern(name)};
    for (int i = 0; i < occlusion.count; i++)
        if (set->models[i]->recipe.family == family->name)
            family->models[row_index(set->models[i]->recipe.row)] = set->models[i];
    return true;
}

static const Model *model_for(const Family *family, ShapeKind shape, Pose pose)
{
    const Row *row = row_find(shape, pose);
    return row ? family->models[row_index(row)] : NULL;
}

// The dearer model's share. The cheaper one's error grows in proportion to x, so with this curve
// what is left of that error falls evenly.
static double ramp(double x, double from, double to)
{
    return fmin((1 - from / fmax(x, from)) / (1 - from / to), 1);
}

typedef struct {
    double aligned, tilted, sunk;
} Shares;

static Shares shares_for(const Family *family, ShapeKind kind, Bearing bearing)
{
    bool has_aligned = model_for(family, kind, bearing.nearest);
    double tilted = 0, sunk = 0;
    if (model_for(family, kind, POSE_TILTED))
        tilted = has_aligned ? ramp(bearing.tilt * 180 / M_PI, FAMILY_ALIGNED_DEGREES,
                                    FAMILY_TILTED_DEGREES)
                             : 1;
    if (model_for(family, kind, POSE_SUNK))
        sunk = ramp(-bearing.bottom, FAMILY_UNSUNK_RADII, FAMILY_SUNK_RADII);
    // What is left of an upright box in a floor is an upright box, at any depth.
    bool aligned_is_exact = has_aligned && stance_trims_exactly(kind, bearing.nearest) &&
                            (tilted > 0 || bearing.tilt * 180 / M_PI <= FAMILY_ALIGNED_DEGREES);
    if (aligned_is_exact)
        return (Shares){1 - tilted, tilted * (1 - sunk), tilted * sunk};
    return (Shares){(1 - tilted) * (1 - sunk), tilted * (1 - sunk), sunk};
}

int family_place(const Family *family, Shape shape, const Frame *frame, Plane plane,
                 Placement placements[FAMILY_MAX_PLACEMENTS], GError **error)
{
    Bearing bearing = stance_bearing(shape, frame, plane);
    if (bearing.top <= STANCE_TIE || bearing.bottom > MODEL_REACH)
        return 0;
    Shares shares = shares_for(family, shape.kind, bearing);
    int count = 0;
    if (shares.aligned > 0) {
        Stance stance = stance_aligned(shape, frame, plane);
        if (stance.radius > 0)
            placements[count++] = (Placement){NULL, stance, (float)shares.aligned};
    }
    if (shares.tilted > 0)
        placements[count++] = (Placement){NULL, stance_turned(shape, frame, plane, POSE_TILTED),
                                          (float)shares.tilted};
    if (shares.sunk > 0)
        placements[count++] =
            (Placement){NULL, stance_turned(shape, frame, plane, POSE_SUNK), (float)shares.sunk};

    for (int i = 0; i < count; i++) {
        const Stance *stance = &placements[i].stance;
        placements[i].model = model_for(family, stance->shape.kind, stance->pose);
        if (!placements[i].model) {
            fail_input(error, "the family \"%s\" has no model for %s; build it, or choose another",
                       family->name, row_find(stance->shape.kind, stance->pose)->name);
            return -1;
        }
    }
    return count;
}
