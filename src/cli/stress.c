// aofit stress
#include "verify/stress.h"

#include <stdio.h>

#include "cli/model_options.h"

static void print_finding(ShapeKind shape, const char *what, const Finding *finding)
{
    if (!isnan(finding->value))
        printf("| %-9s | %-12s | %8.4f | %s |\n", shape_names[shape], what, finding->value,
               finding->where);
}

static bool has_shape(const Family *family, ShapeKind shape)
{
    for (int i = 0; i < ROW_COUNT; i++)
        if (family->models[i] && rows[i].shape == shape)
            return true;
    return false;
}

static bool run(char **arguments, GError **error)
{
    ModelOptions choice;
    model_options_init(&choice);
    int only = -1, seed = 0, threads = 0;
    const Option table[] = {
        {"shape", 0, "NAME", "Only this shape", .choice = &only, .choices = shape_names},
        {"seed", 0, "N", "For the poses and rays (default: 0)", .integer = &seed, .max = G_MAXINT},
        options_threads(&threads),
        {0},
    };
    g_auto(GStrv) none = options_parse(&stress_command, arguments,
                                       (const Option *[]){choice.table, table, NULL}, 0, 0, error);
    Family family;
    g_autoptr(ModelSet) models = none ? model_options_apply(&choice, &family, error) : NULL;
    if (!models)
        return false;
    if (only >= 0 && !has_shape(&family, only))
        return fail_input(error, "--shape: the family \"%s\" has no %s", family.name,
                          shape_names[only]);
    options_use_threads(threads);

    puts("| shape     | trial        |    worst | where |\n"
         "|-----------|--------------|---------:|-------|");
    for (ShapeKind shape = 0; shape < (ShapeKind)PRIMITIVE_COUNT; shape++) {
        if (!has_shape(&family, shape) || (only >= 0 && (int)shape != only))
            continue;
        Stress stress;
        if (!stress_shape(&family, shape, (uint64_t)seed, &stress, error))
            return false;
        print_finding(shape, "tails", &stress.tails);
        print_finding(shape, "props", &stress.props);
        print_finding(shape, "topple", &stress.topple.anywhere);
        print_finding(shape, "topple-clear", &stress.topple.clear);
        print_finding(shape, "sink", &stress.sink.anywhere);
        print_finding(shape, "sink-clear", &stress.sink.clear);
        print_finding(shape, "invalid", &stress.invalid);
        fflush(stdout);
    }
    return true;
}

const Command stress_command = {
    .name = "stress",
    .operands = "",
    .summary = "Measure how a family holds up in a game, beyond the scorecard",
    .details = "Each trial is in strict half, against ray-traced truth:\n"
               "  tails    the mean error where occlusion is 0.002 to 0.01\n"
               "  props    the largest error on a table leg, a door, a rug and a ball far up\n"
               "  topple   the largest change in error as a caster turns by a quarter of a degree\n"
               "  sink     the same, as it sinks by 0.002 radii\n"
               "  invalid  how many values at awkward inputs are not within 0 to 1\n"
               "topple-clear and sink-clear count only points 0.05 radii or more from the caster.\n"
               "\n"
               "Examples:\n"
               "  aofit stress\n"
               "  aofit stress --fits out --family mine --shape box\n",
    .run = run,
};
