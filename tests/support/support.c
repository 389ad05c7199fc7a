#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/text.h"

G_GNUC_PRINTF(3, 4) static void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _fail(file, line);
}

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line)
{
    if (!(actual >= low && actual <= high))
        fail_at(file, line, "%s is %.9g, outside %.9g to %.9g", what, actual, low, high);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        fail_at(file, line, "no \"%s\" in:\n%s", part, text ? text : "(nothing)");
}

void check_no_error(const GError *error, const char *file, int line)
{
    if (error)
        fail_at(file, line, "%s", error->message);
}

void check_status(const Run *run, int expected, const char *file, int line)
{
    if (run->status != expected)
        fail_at(file, line, "exit status %d, not %d:\n%s%s", run->status, expected, run->out,
                run->err);
}

static const char *lasting_path(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return text_intern(path);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_path(""), remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static char *folder;
    if (!folder) {
        folder = g_dir_make_tmp("aofit-test-XXXXXX", NULL);
        assert_non_null(folder);
        atexit(remove_scratch);
    }
    return lasting_path(folder, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    assert_true(file_write_text(path, text, NULL));
    return path;
}

const char *source_path(const char *name)
{
    return lasting_path(g_getenv("AOFIT_SOURCE"), name);
}

char *read_text(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = file_read_text(path, G_MAXINT, &error);
    assert_no_error(error);
    return text;
}

void run_clear(Run *run)
{
    g_free(run->out);
    g_free(run->err);
}

Run run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *script = g_strconcat("PATH=$AOFIT_HOME:$PATH; ", line, NULL);
    char *words[] = {"/bin/sh", "-c", script, NULL};
    g_autoptr(GError) error = NULL;
    Run run = {0};
    int status = 0;
    g_spawn_sync(scratch_path(""), words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run.out, &run.err,
                 &status, &error);
    assert_no_error(error);
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return run;
}
