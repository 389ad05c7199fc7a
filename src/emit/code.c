#include "emit/code.h"

#include <string.h>

#include "base/half.h"
#include "base/text.h"
#include "emit/names.h"

enum { COLUMNS = 100, INDENT = 4 };

Code *code_new(const Dialect *dialect, const char *prefix)
{
    Code *code = g_new(Code, 1);
    *code = (Code){dialect, prefix, g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    return code;
}

void code_free(Code *code)
{
    g_string_free(code->text, TRUE);
    g_ptr_array_unref(code->scraps);
    g_free(code);
}

static void *keep(Code *code, void *scrap)
{
    g_ptr_array_add(code->scraps, scrap);
    return scrap;
}

G_GNUC_PRINTF(2, 0)
static const char *expand(Code *code, const char *format, va_list arguments)
{
    GString *text = g_string_new(NULL);
    g_string_vprintf(text, format, arguments);
    if (strchr(text->str, '$')) {
        g_autofree char *capitals = g_ascii_strup(code->prefix, -1);
        g_string_replace(text, "$p", code->prefix, 0);
        g_string_replace(text, "$P", capitals, 0);
    }
    return keep(code, g_string_free(text, FALSE));
}

const char *code_format(Code *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = expand(code, format, arguments);
    va_end(arguments);
    return text;
}

void code_save(Code *code, const char *name, GHashTable *files)
{
    g_hash_table_insert(files, g_strdup(code_format(code, "%s", name)),
                        g_bytes_new(code->text->str, code->text->len));
}

void code_add(Code *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(code->text, expand(code, format, arguments));
    va_end(arguments);
}

// How much a line break before `at` hurts, or -1 if there can't be one. Prose breaks at any space.
static int break_cost(const char *at, int brackets, bool prose)
{
    if (prose)
        return *at == ' ' ? 0 : -1;
    if (at[-1] == '(')
        return 2 * brackets + 10;
    bool after_operator = strchr("+-*/?:=", at[-1]) && at[-2] == ' ';
    if (*at != ' ' || !(after_operator || at[-1] == ','))
        return -1;
    return 2 * brackets + (at[-1] == '*' || at[-1] == '/');
}

// How much of `text` goes on a line with `room` columns.
static int first_line_length(const char *text, int room, bool prose)
{
    int length = (int)strlen(text), best = length, least = G_MAXINT, brackets = text[0] == '(';
    for (int i = 2; length > room && i < length && (i <= room || best == length); i++) {
        brackets += (text[i - 1] == '(') - (text[i - 1] == ')');
        int cost = break_cost(text + i, brackets, prose), too_short = i < room / 3 ? 8 : 0;
        if (cost >= 0 && cost + too_short <= least) {
            least = cost + too_short;
            best = i;
        }
    }
    return best;
}

static void add_lines(Code *code, const char *text, const char *first, const char *later,
                      bool prose)
{
    for (const char *start = first; *text; start = later) {
        int length = first_line_length(text, COLUMNS - (int)strlen(start), prose);
        g_string_append_printf(code->text, "%s%.*s\n", start, length, text);
        text += length + (text[length] == ' ');
    }
}

void code_line(Code *code, int depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = expand(code, format, arguments);
    va_end(arguments);
    g_autofree char *later = g_strnfill((gsize)INDENT * (depth + 1), ' ');
    add_lines(code, text, later + INDENT, later, false);
}

void code_comment(Code *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_lines(code, expand(code, format, arguments), "// ", "// ", true);
    va_end(arguments);
}

const char *code_literal(Code *code, float value, bool half)
{
    const char *suffix = code->dialect->float_suffix;
    const char *as_float = code_format(code, "%s%s", text_from_float(value).text, suffix);
    if (!half || code->dialect->half_style == HALF_NEVER)
        return as_float;

    // No language has a literal for infinity, so the greatest half stands in.
    float rounded = half_round(CLAMP(value, -HALF_MAX, HALF_MAX));
    if (code->dialect->half_style == HALF_ALWAYS)
        return code_format(code, "%sh", text_from_float(rounded).text);
    if (rounded == value)
        return code_format(code, "$P_H(%s)", as_float);
    return code_format(code, "$P_K(%s, %s%s)", as_float, text_from_float(rounded).text, suffix);
}

const char *code_convert(Code *code, const char *conversion, const char *value)
{
    return *conversion ? code_format(code, "%s(%s)", conversion, value) : value;
}

const char *code_typed(Code *code, const char *type, const char *name)
{
    return code->dialect->types_follow ? code_format(code, "%s: %s", name, type)
                                       : code_format(code, "%s %s", type, name);
}

const char *code_local(Code *code, const char *type, const char *name, bool has_value)
{
    if (!code->dialect->types_follow)
        return code_typed(code, type, name);
    return has_value ? code_format(code, "let %s", name)
                     : code_format(code, "var %s", code_typed(code, type, name));
}

void code_begin_function(Code *code, const char *type, const char *name, const char *parameters)
{
    const char *start = code->dialect->function_start;
    if (code->dialect->types_follow) {
        code_line(code, 0, "%s%s(%s)%s%s {", start, name, parameters, type ? " -> " : "",
                  type ? type : "");
        return;
    }
    bool needs_void = !*parameters && code->dialect->target == TARGET_C;
    code_line(code, 0, "%s%s %s(%s)", start, type ? type : "void", name,
              needs_void ? "void" : parameters);
    code_add(code, "{\n");
}

const char *const *code_member_names(Code *code, const char *const *names, int count)
{
    g_autoptr(Names) scope = names_new(code->prefix);
    const char **members = keep(code, g_new0(const char *, count + 1));
    for (int i = 0; i < count; i++)
        members[i] = names_add(scope, names[i] ? names[i] : "result");
    return members;
}

void code_struct(Code *code, const char *type, const char *const *names, int count)
{
    const Dialect *dialect = code->dialect;
    const char *const *members = code_member_names(code, names, count);
    bool is_c = dialect->target == TARGET_C;
    code_add(code, "%sstruct %s {\n", is_c ? "typedef " : "", type);
    for (int i = 0; i < MAX(count, 1); i++)
        code_line(code, 1, "%s%c",
                  code_typed(code, dialect->float_type, count ? members[i] : CODE_NO_MEMBER),
                  dialect->types_follow ? ',' : ';');
    code_add(code, "}%s%s%s\n", is_c ? " " : "", is_c ? type : "",
             dialect->types_follow ? "" : ";");
}

void code_assert_size(Code *code, const char *type, int bytes)
{
    if (code->dialect->target == TARGET_C)
        code_line(code, 0, "typedef char %s_has_%d_bytes[sizeof(%s) == %d ? 1 : -1];", type, bytes,
                  type, bytes);
    if (code->dialect->target == TARGET_METAL)
        code_line(code, 0, "static_assert(sizeof(%s) == %d, \"the layout that C has\");", type,
                  bytes);
}

void code_constant(Code *code, const char *name, const char *value, const char *comment)
{
    if (!code->dialect->has_preprocessor)
        code_add(code, "const %s = %s;", name, value);
    else
        code_add(code, *value == '-' ? "#define %s (%s)" : "#define %s %s", name, value);
    code_add(code, "%s%s\n", comment ? " // " : "", comment ? comment : "");
}
