// aofit build
#include "pipeline/build.h"

#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/scorecard.h"

// The items of a comma-separated option, or NULL if it wasn't given.
static GStrv split_list(const char *text)
{
    GStrv items = text ? g_strsplit(text, ",", -1) : NULL;
    for (int i = 0; items && items[i]; i++)
        g_strstrip(items[i]);
    return items;
}

static bool read_emit_options(const char *targets, EmitOptions *emit, GError **error)
{
    if (!text_is_code_name(emit->prefix, true))
        return fail_input(error,
                          "--prefix: \"%s\" goes into code, so it must be up to 32 letters, "
                          "digits and single underscores, starting with a letter",
                          emit->prefix);
    for (Target target = 0; target < TARGET_COUNT; target++)
        emit->targets[target] = !targets;
    if (!targets || g_str_equal(targets, "none"))
        return true;
    g_auto(GStrv) names = split_list(targets);
    for (char **name = names; *name; name++) {
        int target = text_index(*name, target_names);
        if (target < 0) {
            g_autofree char *hint = text_suggest(*name, target_names);
            return fail_input(error, "--targets: unknown target \"%s\"; %s", *name, hint);
        }
        emit->targets[target] = true;
    }
    return true;
}

static bool show_result(const BuildOptions *options, const BuildResult *result, bool check,
                        GError **error)
{
    g_autofree char *table = scorecard_table(result->models);
    if (result->models->count > 0)
        fputs(table, stdout);
    fflush(stdout);
    guint failures = result->failures->len;
    for (guint i = 0; i < failures; i++)
        console_note("aofit: %s", (const char *)result->failures->pdata[i]);

    const char *plural = failures == 1 ? "" : "s";
    if (failures && check)
        return fail_check(error, "the check found %u problem%s", failures, plural);
    if (failures && result->written)
        return fail_check(error, "%u fit%s failed; wrote %s all the same", failures, plural,
                          options->folder);
    if (failures)
        return fail_check(error,
                          "%u fit%s failed, so the outputs in %s are as they were "
                          "(--write-failed writes them anyway)",
                          failures, plural, options->folder);
    if (check)
        console_note("%s is up to date, and its models meet their limits", options->folder);
    else
        console_note("%s: %d fitted, %d unchanged", options->folder, result->fitted,
                     result->models->count - result->fitted);
    return true;
}

static bool run(char **arguments, GError **error)
{
    BuildOptions options = {.emit.prefix = "aofit", .starts = 1};
    const char *targets = NULL, *families = NULL, *shapes = NULL;
    bool check = false;
    int threads = 0, seed = 0;
    const Option table[] = {
        {"output", 'o', "DIR", "The folder to write (required)", .text = &options.folder},
        {"check", 0, NULL, "Write nothing; exit 1 if DIR is out of date or misses a limit",
         .flag = &check},
        {"refit", 0, NULL, "Fit everything again, whatever the lock holds", .flag = &options.refit},
        {"targets", 0, "LIST", "Any of c,glsl,hlsl,metal,wgsl, or none (default: all)",
         .text = &targets},
        {"families", 0, "LIST", "Build only these families", .text = &families},
        {"shapes", 0, "LIST", "Build only these shapes", .text = &shapes},
        {"prefix", 0, "NAME", "Of generated names and files (default: aofit)",
         .text = &options.emit.prefix},
        {"search", 0, "N", "Fit again from N starts each, and keep the best",
         .integer = &options.starts, .min = 1, .max = 10000},
        {"update-starts", 0, NULL, "Write the fitted values into the formulas, as their starts",
         .flag = &options.update_starts},
        {"write-failed", 0, NULL, "Write the outputs even if a fit fails; still exit 1",
         .flag = &options.write_failed},
        {"seed", 0, "N", "For the poses and rays (default: 0)", .integer = &seed, .max = G_MAXINT},
        options_threads(&threads),
        {0},
    };
    g_auto(GStrv) fits = options_parse(&build_command, arguments, (const Option *[]){table, NULL},
                                       0, G_MAXINT, error);
    if (!fits || !read_emit_options(targets, &options.emit, error))
        return false;
    if (!options.folder)
        return fail_input(error, "say which folder to use, with -o DIR");
    options.refit |= options.starts > 1;
    if (check && (options.refit || options.update_starts || options.write_failed))
        return fail_input(error, "--check fits and writes nothing, so it can't go with --refit, "
                                 "--search, --update-starts or --write-failed");
    options_use_threads(threads);

    g_autofree char *builtin = file_builtin("fits");
    g_auto(GStrv) family_list = split_list(families);
    g_auto(GStrv) shape_list = split_list(shapes);
    g_auto(ProgressBar) bar = console_progress(check ? "checking" : "fitting");
    const char *builtin_fits[] = {builtin, NULL};
    options.fits = fits[0] ? (const char *const *)fits : builtin_fits;
    options.families = (const char *const *)family_list;
    options.shapes = (const char *const *)shape_list;
    options.seed = (uint64_t)seed;
    options.progress = &bar.progress;

    g_auto(BuildResult) result = {0};
    bool finished = (check ? build_check : build_run)(&options, &result, error);
    console_progress_end(&bar);
    return finished && show_result(&options, &result, check, error);
}

const Command build_command = {
    .name = "build",
    .operands = "[FITS...] -o DIR",
    .summary = "Trace, fit and score models, and write them as shader code",
    .details =
        "FITS are fit files or folders of them; none means the built-in set. Only fits that "
        "changed\n"
        "since DIR/fits.lock.json are fitted again. The scorecard goes to standard output.\n"
        "\n"
        "Examples:\n"
        "  aofit build -o out\n"
        "  aofit build my.json -o out\n"
        "  aofit build -o shaders --families tuned --shapes box,capsule --targets c,glsl\n"
        "  aofit build -o shaders --families tuned --shapes box,capsule --targets c,glsl --check\n",
    .run = run,
};
