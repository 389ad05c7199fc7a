#include "verify/hunt.h"

#include "scene/view.h"
#include "scene/write.h"
#include "verify/cases.h"
#include "verify/search.h"

// Placing one caster is slow, and a family with all of a shape's models has no need to try.
static bool has_models_for(const Family *family, const Caster *caster)
{
    bool has_all = true;
    for (int i = 0; i < ROW_COUNT; i++)
        has_all &= family->models[i] || rows[i].shape != caster->shape.kind;
    Placement placements[FAMILY_MAX_PLACEMENTS];
    return has_all ||
           family_place(family, caster->shape, &caster->frame, FLOOR_PLANE, placements, NULL) >= 0;
}

static bool is_wanted(const Hunt *hunt, const Caster *caster)
{
    return case_barely_leans(caster) == hunt->barely_leaning &&
           has_models_for(hunt->entrant.family, caster);
}

static bool judge_family(const void *data, const Brood *brood, float *sizes, GError **error)
{
    const Hunt *hunt = data;
    g_autoptr(Trial) trial = trial_new();
    g_autofree int *cases = g_new0(int, brood->count);
    for (int i = 0; i < brood->count; i++) {
        Caster caster = case_caster(hunt->row, &brood->genes[i]);
        if (!is_wanted(hunt, &caster))
            continue;
        Vec3 point = case_point(&caster, &brood->genes[i]);
        cases[trial_size(trial)] = i;
        trial_add_caster(trial, caster,
                         case_floor(point, hunt->entrant.floor_side, &brood->genes[i]));
        trial_add_point(trial, point);
    }
    g_autofree float *errors =
        trial_errors(trial, &hunt->entrant, brood->noise, brood->seed, error);
    for (int i = 0; errors && i < trial_size(trial); i++)
        sizes[cases[i]] = fabsf(errors[i]);
    return errors != NULL;
}

static bool count_misses(const Hunt *hunt, int casters, uint64_t seed, float *rate, GError **error)
{
    enum { POINTS = 8 };
    g_autoptr(Trial) trial = trial_new();
    Random random = random_stream(seed, 1);
    for (int i = 0; i < casters; i++) {
        Genes genes = genes_random(&random);
        Caster caster = case_caster(hunt->row, &genes);
        if (!is_wanted(hunt, &caster))
            continue;
        trial_add_caster(trial, caster,
                         case_floor(vec3(0, 0, 0), hunt->entrant.floor_side, &genes));
        for (int k = 0; k < POINTS; k++) {
            Vec3 point = draw_point_near(&caster, CASE_CLEARANCE, 0.5, &random);
            if (case_is_clear(&caster, point))
                trial_add_point(trial, point);
        }
    }
    g_autofree float *errors = trial_errors(trial, &hunt->entrant, 0.003, seed, error);
    int misses = 0;
    for (int i = 0; errors && i < trial_size(trial); i++)
        misses += !(fabsf(errors[i]) <= HUNT_MISS);
    *rate = (float)misses / (float)MAX(trial_size(trial), 1);
    return errors != NULL;
}

bool hunt_run(const Hunt *hunt, int starts, uint64_t seed, Quarry *quarry, GError **error)
{
    g_autoptr(GArray) peaks = search_run(judge_family, hunt, starts, seed, error);
    if (!peaks)
        return false;
    const Genes *genes = &g_array_index(peaks, Peak, 0).genes;
    quarry->caster = case_caster(hunt->row, genes);
    quarry->point = case_point(&quarry->caster, genes);
    quarry->floor_side = hunt->entrant.floor_side;
    quarry->floor = case_floor(quarry->point, quarry->floor_side, genes);

    g_autoptr(Trial) trial = trial_new();
    trial_add_caster(trial, quarry->caster, quarry->floor);
    trial_add_point(trial, quarry->point);
    g_autofree float *errors = trial_errors(trial, &hunt->entrant, SEARCH_NOISE, seed, error);
    quarry->error = errors ? errors[0] : NAN;
    return errors && count_misses(hunt, 8 * starts, seed, &quarry->miss_rate, error);
}

char *hunt_describe(const Quarry *quarry)
{
    const Caster *caster = &quarry->caster;
    Bearing bearing = stance_bearing(caster->shape, &caster->frame, FLOOR_PLANE);
    Vec3 e = caster->shape.extent, local = frame_to_local(&caster->frame, quarry->point);
    GString *words = g_string_new(NULL);
    g_string_printf(
        words,
        "too %s; extent %.3f %.3f %.3f, %.2f degrees from %s, heights %.4f to %.4f, %.4f from it",
        quarry->error > 0 ? "dark" : "light", e.x, e.y, e.z, bearing.tilt * 180 / M_PI,
        pose_names[bearing.nearest], bearing.bottom, bearing.top,
        shape_distance(caster->shape, local));
    if (quarry->floor_side > 0) {
        Vec3 place =
            vec3_scale(frame_to_local(&quarry->floor, quarry->point), 1 / quarry->floor_side);
        g_string_append_printf(words, ", pixel %d %d", (int)((place.x + 0.5) * VIEW_MAP_SIDE),
                               (int)((place.z + 0.5) * VIEW_MAP_SIDE));
    }
    return g_string_free(words, FALSE);
}

// With the point at the origin.
static void write_pose(cJSON *object, const Frame *frame, Vec3 point)
{
    scene_write_vec3(object, "position", vec3_sub(frame->origin, point));
    Quat q = frame_rotation(frame);
    cJSON_AddItemToObject(object, "rotation",
                          cJSON_CreateDoubleArray((double[]){q.x, q.y, q.z, q.w}, 4));
}

char *hunt_scene(const Quarry *quarry)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", 1);
    cJSON *caster = cJSON_CreateObject(), *floor = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(root, "casters"), caster);
    scene_write_shape(caster, quarry->caster.shape);
    write_pose(caster, &quarry->caster.frame, quarry->point);

    double side = 2 * case_close_up(&quarry->caster, quarry->point);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(root, "receivers"), floor);
    cJSON_AddStringToObject(floor, "name", "floor");
    double size = quarry->floor_side > 0 ? quarry->floor_side : side;
    cJSON_AddItemToObject(floor, "size", cJSON_CreateDoubleArray((double[]){size, size}, 2));
    if (quarry->floor_side > 0)
        write_pose(floor, &quarry->floor, quarry->point);

    Vec3 away = vec3_sub(quarry->point, quarry->caster.frame.origin);
    double heading = atan2(away.z, away.x);
    cJSON *camera = cJSON_AddObjectToObject(root, "camera");
    scene_write_vec3(camera, "position", vec3_scale(vec3(cos(heading), 0.6, sin(heading)), side));
    scene_write_vec3(camera, "target", vec3(0, 0, 0));
    return json_print(root);
}
