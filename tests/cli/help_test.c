// Every command's --help, and the man page that is made from it.
#include "support/support.h"

#include "base/file.h"

// The first group of each match. The caller frees them.
static GStrv find_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = g_ptr_array_new();
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    g_ptr_array_add(found, NULL);
    return (GStrv)g_ptr_array_free(found, FALSE);
}

static GStrv list_commands(void)
{
    g_auto(Run) run = run_shell("aofit --help");
    assert_status(run, 0);
    GStrv commands = find_all("^  ([a-z]+) ", run.out);
    assert_true(g_strv_contains((const char *const *)commands, "compare"));
    return commands;
}

static GStrv list_options(const char *help)
{
    return find_all("^  (?:-\\w, )?(--[a-z0-9-]+)", help);
}

// Fails if a line of `text` that runs `command` has an option that it lacks. Counts such lines.
static guint check_examples(const char *command, const char *help, const char *text)
{
    g_auto(GStrv) options = list_options(help);
    g_autofree char *pattern = g_strdup_printf("^ *aofit %s ([^#|&\\n]*)", command);
    g_auto(GStrv) examples = find_all(pattern, text);
    for (char **example = examples; *example; example++) {
        g_auto(GStrv) used = find_all("(--[a-z0-9-]+)", *example);
        for (char **option = used; *option; option++)
            if (!g_strv_contains((const char *const *)options, *option))
                fail_msg("no option %s in: aofit %s %s", *option, command, *example);
    }
    return g_strv_length(examples);
}

TEST(every_command_has_examples_and_they_use_real_options)
{
    g_auto(GStrv) commands = list_commands();
    g_auto(Run) docs = run_shell("cat \"$AOFIT_SOURCE\"/docs/*.md");
    for (char **command = commands; *command; command++) {
        g_auto(Run) help = run_shell("aofit %s --help", *command);
        assert_status(help, 0);
        assert_true(check_examples(*command, help.out, help.out) >= 2); // one is the usage line
        check_examples(*command, help.out, docs.out);
    }
}

TEST(the_man_page_has_every_option_of_every_command)
{
    g_autofree char *path = file_builtin("aofit.1");
    g_autofree char *roff = read_text(path);
    g_autoptr(GString) page = g_string_new(roff);
    g_string_replace(page, "\\-", "-", 0);
    g_auto(GStrv) sections = g_strsplit(page->str, ".SS aofit ", -1);
    g_auto(GStrv) commands = list_commands();
    assert_int_equal(g_strv_length(sections), g_strv_length(commands) + 1);
    for (int i = 0; commands[i]; i++) {
        g_auto(Run) help = run_shell("aofit %s --help", commands[i]);
        g_auto(GStrv) options = list_options(help.out);
        g_auto(GStrv) listed = find_all("^\\.B (?:-\\w, )?(--[a-z0-9-]+)", sections[i + 1]);
        assert_string_equal(options[0], "--help");
        assert_true(g_strv_equal((const char *const *)options + 1, (const char *const *)listed));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_examples_and_they_use_real_options),
        cmocka_unit_test(the_man_page_has_every_option_of_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
