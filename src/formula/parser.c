#include "formula/parser.h"

#include "base/text.h"
#include "formula/parse.h"

// Calls within calls can multiply the work without adding nodes, so the work is limited too.
enum { MAX_TOKENS_READ = 100 * FORMULA_MAX_NODES };

void parser_fail(Parser *p, const Token *at, const char *format, ...)
{
    if (!p->error) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *cause = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        source_fail(at->file, (size_t)at->offset, cause, &p->error);
    }
    p->token = p->end;
}

const Token *parser_next(Parser *p)
{
    const Token *token = p->token;
    if (token != p->end)
        p->token++;
    if (++p->tokens_read > MAX_TOKENS_READ || builder_size(p->builder) > FORMULA_MAX_NODES)
        parser_fail(p, token,
                    "with its calls expanded, the formula is over the limit of %d operations",
                    FORMULA_MAX_NODES);
    return token;
}

bool parser_at(const Parser *p, const char *text)
{
    return g_str_equal(p->token->text, text);
}

bool parser_accept(Parser *p, const char *text)
{
    bool found = parser_at(p, text);
    if (found)
        parser_next(p);
    return found;
}

void parser_expect(Parser *p, const char *text)
{
    if (p->error || parser_accept(p, text))
        return;
    // What is missing belongs after the last token, which may be on an earlier line.
    Token after = p->token[-1];
    after.offset += after.length;
    parser_fail(p, &after, "expected `%s`", text);
}

int parser_whole_number(Parser *p, int least, int most)
{
    const Token *token = parser_next(p);
    float number = token->number;
    if (token->kind == TOKEN_NUMBER && number >= least && number <= most && number == (int)number)
        return (int)number;
    parser_fail(p, token, "expected a whole number from %d to %d", least, most);
    return least;
}

GHashTable *parser_scope_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

Variable *parser_declare(Parser *p, const Token *name, Type type, int length)
{
    GHashTable *scope = p->locals ? p->locals : p->globals;
    if (g_hash_table_contains(scope, name->text))
        parser_fail(p, name, "`%s` is already declared", name->text);
    Variable *variable = g_malloc(sizeof(Variable) + MAX(length, 1) * sizeof(int));
    *variable = (Variable){type, .length = length};
    for (int i = 0; i < MAX(length, 1); i++)
        variable->nodes[i] = UNSET;
    g_hash_table_insert(scope, (void *)name->text, variable);
    return variable;
}

void parser_fail_unknown(Parser *p, const Token *name, const char *what, GPtrArray *known)
{
    g_ptr_array_sort(known, text_compare);
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = text_suggest(name->text, (const char *const *)known->pdata);
    parser_fail(p, name, "unknown %s `%s`; %s", what, name->text, hint);
}

static void add_key(gpointer key, gpointer value G_GNUC_UNUSED, gpointer names)
{
    g_ptr_array_add(names, key);
}

Variable *parser_variable(Parser *p, const Token *name)
{
    Variable *variable = p->locals ? g_hash_table_lookup(p->locals, name->text) : NULL;
    if (!variable)
        variable = g_hash_table_lookup(p->globals, name->text);
    if (!variable && !p->error) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        g_hash_table_foreach(p->globals, add_key, known);
        if (p->locals)
            g_hash_table_foreach(p->locals, add_key, known);
        parser_fail_unknown(p, name, "variable", known);
    }
    return variable;
}

// element = NAME [ "[" NUMBER "]" ]
int *parser_element(Parser *p, Variable **variable)
{
    const Token *name = parser_next(p);
    if (name->kind != TOKEN_NAME)
        parser_fail(p, name, "expected a variable");
    *variable = parser_variable(p, name);
    if (!*variable)
        return NULL;
    int index = 0, length = (*variable)->length;
    if (parser_at(p, "[") != (length > 0))
        parser_fail(p, name,
                    length ? "`%s` is an array and needs an index" : "`%s` is not an array",
                    name->text);
    if (parser_accept(p, "[")) {
        index = parser_whole_number(p, 0, length - 1);
        parser_expect(p, "]");
    }
    return p->error ? NULL : &(*variable)->nodes[index];
}

int parser_texture(const Parser *p, const Token *name)
{
    for (guint i = 0; i < p->textures->len; i++)
        if (((const Texture *)p->textures->pdata[i])->name == name->text)
            return (int)i;
    return -1;
}

Op parser_builtin(const char *name)
{
    for (Op op = OP_TEXTURE; op < OP_COUNT; op++)
        if (g_str_equal(op_info[op].spelling, name))
            return op;
    return OP_COUNT;
}
