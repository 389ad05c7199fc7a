// aofit stress
#include "verify/stress.h"

#include <stdio.h>

#include "base/file.h"
#include "cli/model_options.h"
#include "cli/shade_phone.h"
#include "phone/entrant.h"
#include "verify/hunt.h"

enum { DEFAULT_STARTS = 256 };

typedef struct {
    Family family;
    Entrant entrant;
    int seed, seeds, starts;
    bool search_only;
    const char *folder; // for scenes, or NULL
    int not_finite;
} Run;

static void print_finding(Run *run, ShapeKind shape, const char *what, const Finding *finding)
{
    // A frame has no trial of invalid values, so any that another trial meets must count.
    run->not_finite += run->entrant.draw && isinf(finding->value);
    if (!isnan(finding->value))
        printf("| %-9s | %-12s | %8.4f | %s |\n", shape_names[shape], what, finding->value,
               finding->where);
    fflush(stdout);
}

static bool has_shape(const Family *family, ShapeKind shape)
{
    for (int i = 0; i < ROW_COUNT; i++)
        if (family->models[i] && rows[i].shape == shape)
            return true;
    return false;
}

static bool run_trials(Run *run, ShapeKind shape, GError **error)
{
    Stress stress = stress_new();
    g_autoptr(GError) cause = NULL;
    for (int i = 0; i < run->seeds; i++)
        if (!stress_shape(&run->entrant, shape, MOTION_CASTERS, (uint64_t)run->seed + i, &stress,
                          &cause))
            return fail_input(error, "%s\n(--search-only needs only the models that there are)",
                              cause->message);
    print_finding(run, shape, "tails", &stress.tails);
    print_finding(run, shape, "props", &stress.props);
    print_finding(run, shape, "topple", &stress.topple.anywhere);
    print_finding(run, shape, "topple-clear", &stress.topple.clear);
    print_finding(run, shape, "sink", &stress.sink.anywhere);
    print_finding(run, shape, "sink-clear", &stress.sink.clear);
    if (!run->entrant.draw)
        print_finding(run, shape, "invalid", &stress.invalid);
    run->not_finite += stress.not_finite;
    return true;
}

static bool run_search(Run *run, const Row *row, bool barely_leaning, GError **error)
{
    Hunt hunt = {run->entrant, row, barely_leaning};
    Finding worst = {NAN, ""}, misses = {NAN, ""};
    g_autofree char *scene = NULL;
    for (int i = 0; i < run->seeds; i++) {
        Quarry quarry;
        if (!hunt_run(&hunt, run->starts, (uint64_t)run->seed + i, &quarry, error))
            return false;
        finding_offer(&misses, quarry.miss_rate, "%s", row->name);
        if (fabsf(quarry.error) <= worst.value)
            continue;
        g_autofree char *where = hunt_describe(&quarry);
        finding_offer(&worst, fabsf(quarry.error), "%s, %s", row->name, where);
        g_free(scene);
        scene = hunt_scene(&quarry);
    }
    print_finding(run, row->shape, barely_leaning ? "snap" : "search", &worst);
    if (!barely_leaning)
        print_finding(run, row->shape, "misses", &misses);
    g_autofree char *name = g_strconcat(row->name, barely_leaning ? "-snap.json" : ".json", NULL);
    g_autofree char *path = run->folder ? g_build_filename(run->folder, name, NULL) : NULL;
    return !path || file_write_text(path, scene, error);
}

static bool run_shape(Run *run, ShapeKind shape, GError **error)
{
    if (!run->search_only && !run_trials(run, shape, error))
        return false;
    for (const Row *row = rows; row < rows + ROW_COUNT && run->starts > 0; row++) {
        if (!run->family.models[row_index(row)] || row->shape != shape)
            continue;
        bool leans = row->pose >= POSE_TILTED && !shape_traits(shape)->isotropic;
        if (!run_search(run, row, false, error) || (leans && !run_search(run, row, true, error)))
            return false;
    }
    return true;
}

static bool run_command(char **arguments, GError **error)
{
    ModelOptions choice;
    model_options_init(&choice);
    PhoneFlags preset;
    phone_flags_init(&preset);
    preset.table[0].help = "phone: try the phone frame, and not the models alone";
    preset.table[1] =
        (Option){"cell",
                 0,
                 "RADII",
                 "For it, between nodes, in the caster's bounding radii (default: 0.16)",
                 .number = &preset.cell,
                 .min = 0.001,
                 .max = 100};
    Run run = {.seeds = 1, .starts = DEFAULT_STARTS};
    int only = -1, threads = 0;
    const Option table[] = {
        {"output", 'o', "DIR", "Write each row's worst case there, as a scene",
         .text = &run.folder},
        {"shape", 0, "NAME", "Only this shape", .choice = &only, .choices = primitive_names},
        {"starts", 0, "N", "Of each search; 0 for no search (default: 256)", .integer = &run.starts,
         .max = 100000},
        {"search-only", 0, NULL, "Leave out the other trials", .flag = &run.search_only},
        {"seed", 0, "N", "For the poses and rays (default: 0)", .integer = &run.seed,
         .max = G_MAXINT},
        {"seeds", 0, "N", "Give the worst of N seeds, from that one on (default: 1)",
         .integer = &run.seeds, .min = 1, .max = 1000},
        options_threads(&threads),
        {0},
    };
    g_auto(GStrv) none =
        options_parse(&stress_command, arguments,
                      (const Option *[]){choice.table, preset.table, table, NULL}, 0, 0, error);
    PhoneSubject subject;
    if (!none || !phone_flags_read(&preset, &subject.settings, error))
        return false;
    g_autoptr(ModelSet) models = model_options_apply(&choice, &run.family, error);
    if (!models)
        return false;
    if (only >= 0 && !has_shape(&run.family, only))
        return fail_input(error, "--shape: the family \"%s\" has no %s", run.family.name,
                          shape_names[only]);
    if (run.folder && !*run.folder)
        return fail_input(error, "-o is empty: name a folder for the scenes");
    if (run.starts == 0 && (run.search_only || run.folder))
        return fail_input(error, "--starts 0 leaves no search for --%s",
                          run.folder ? "output" : "search-only");
    options_use_threads(threads);
    run.entrant =
        (Entrant){&run.family, .precision = MAX(model_options_precision(&choice), PRECISION_HALF)};
    g_autoptr(Phone) phone = preset.preset >= 0 ? phone_new(&run.family) : NULL;
    subject.phone = phone;
    if (phone)
        run.entrant = phone_entrant(&subject, run.entrant.precision);

    puts("| shape     | trial        |    worst | where |\n"
         "|-----------|--------------|---------:|-------|");
    for (ShapeKind shape = 0; shape < (ShapeKind)PRIMITIVE_COUNT; shape++)
        if (has_shape(&run.family, shape) && (only < 0 || (int)shape == only) &&
            !run_shape(&run, shape, error))
            return false;
    return run.not_finite == 0 ||
           fail_check(error, "%d values are NaN or infinite, in float or strict half",
                      run.not_finite);
}

const Command stress_command = {
    .name = "stress",
    .operands = "",
    .summary = "Measure how a family holds up in a game, and search for its worst cases",
    .details =
        "Each trial is in strict half, or your --half-mode, against ray-traced truth:\n"
        "  tails    the mean error where occlusion is 0.002 to 0.01\n"
        "  props    the largest error on a table leg, a door, a rug and a ball far up\n"
        "  topple   the largest change in error as a caster turns by a quarter of a degree\n"
        "  sink     the same, as it sinks by 0.002 radii\n"
        "  invalid  how many values at awkward inputs are not within 0 to 1\n"
        "  search   a row's largest error, found by an optimiser: sides up to 100:1,\n"
        "           level or leaning by 0.7 degrees or more, sunk up to 90%, at points\n"
        "           0.002 radii or more from the caster\n"
        "  misses   the share of points near such casters that are off by over 0.1\n"
        "  snap     the search again, at leans under 0.7 degrees, where models hand over\n"
        "topple-clear and sink-clear count only points 0.05 radii or more from the caster.\n"
        "In a written scene the worst point is the origin, in the middle of the floor.\n"
        "--preset phone draws each caster alone on floors of 64 cells a side, and has no\n"
        "tails or invalid. Its worst point is the origin too, and the named pixel of the map\n"
        "that shade --preset phone --half draws, with the same --rays and --band.\n"
        "The exit status is 1 if a value is NaN or infinite.\n"
        "\n"
        "Examples:\n"
        "  aofit stress --seeds 8\n"
        "  aofit stress --fits out --family mine --search-only -o worst\n"
        "  aofit shade worst/box.json --fits out --family mine --half -o box.png\n"
        "  aofit stress --preset phone --cell 0.8 --shape box -o worst\n",
    .run = run_command,
};
