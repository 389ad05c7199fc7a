// Declarations and statements.
#include "formula/parse.h"

#include "base/text.h"
#include "formula/parser.h"

static const char *const type_names[] = {"float", "bool", "void", NULL};
static const char *const keywords[] = {"float", "bool", "void",   "const",
                                       "param", "out",  "return", NULL};

static const Token *new_name(Parser *p)
{
    const Token *name = parser_next(p);
    if (name->kind != TOKEN_NAME)
        parser_fail(p, name, "expected a name");
    else if (text_index(name->text, keywords) >= 0)
        parser_fail(p, name, "`%s` is a keyword", name->text);
    return name;
}

// type = "float" | "bool"
static Type value_type(Parser *p)
{
    if (parser_accept(p, "bool"))
        return TYPE_BOOL;
    if (!parser_accept(p, "float"))
        parser_fail(p, p->token, "expected `float` or `bool`");
    return TYPE_FLOAT;
}

// length = [ "[" NUMBER "]" ]
static int array_length(Parser *p)
{
    if (!parser_accept(p, "["))
        return 0;
    int length = parser_whole_number(p, 1, MAX_ARRAY_LENGTH);
    parser_expect(p, "]");
    return length;
}

// start = [ "-" ] NUMBER
static int coefficient(Parser *p, const Token *name, int index)
{
    g_autofree char *text =
        index < 0 ? g_strdup(name->text) : g_strdup_printf("%s_%d", name->text, index);
    const Token *first = p->token;
    float sign = parser_accept(p, "-") ? -1 : 1;
    const Token *number = parser_next(p);
    if (number->kind != TOKEN_NUMBER || number->file != first->file)
        parser_fail(p, number, "expected a number for the fit to start from");
    if (p->coefficients->len == FORMULA_MAX_COEFFICIENTS)
        parser_fail(p, first, "more than the limit of %d coefficients", FORMULA_MAX_COEFFICIENTS);
    for (guint i = 0; i < p->coefficients->len; i++)
        if (!g_ascii_strcasecmp(g_array_index(p->coefficients, Coefficient, i).name, text))
            parser_fail(p, name, "two coefficients would be called `%s`, case aside", text);

    Coefficient added = {text_intern(text), sign * number->number, first->file, first->offset,
                         number->offset + number->length - first->offset};
    g_array_append_val(p->coefficients, added);
    return builder_leaf(p->builder, OP_COEFFICIENT, (int)p->coefficients->len - 1, added.name);
}

typedef enum { STORAGE_VARIABLE, STORAGE_CONST, STORAGE_PARAM } Storage;

// declarator = NAME length [ "=" ( value | "{" value { "," value } "}" ) ]
// A value is an expression, or for a param, a start.
static void declarator(Parser *p, Type type, Storage storage)
{
    const Token *name = new_name(p);
    int length = array_length(p), nodes[MAX_ARRAY_LENGTH] = {0};
    if (storage == STORAGE_VARIABLE && !parser_at(p, "=")) {
        parser_declare(p, name, type, length);
        return;
    }
    parser_expect(p, "=");
    if (length)
        parser_expect(p, "{");
    for (int i = 0; i < MAX(length, 1) && !p->error; i++) {
        if (i > 0 && !parser_accept(p, ","))
            parser_fail(p, p->token, "expected `,`: `%s` has %d elements", name->text, length);
        nodes[i] = storage == STORAGE_PARAM ? coefficient(p, name, length ? i : -1)
                                            : parse_expression(p, type);
        builder_name(p->builder, nodes[i], name->text, p->call_depth);
    }
    if (length && !parser_accept(p, "}"))
        parser_fail(p, p->token, "expected `}`: `%s` has %d elements", name->text, length);

    Variable *variable = parser_declare(p, name, type, length);
    variable->constant = storage != STORAGE_VARIABLE;
    for (int i = 0; i < MAX(length, 1); i++)
        variable->nodes[i] = nodes[i];
}

// declaration = [ "const" | "param" ] type declarator { "," declarator } ";"
static void declaration(Parser *p)
{
    Storage storage = parser_accept(p, "const")   ? STORAGE_CONST
                      : parser_accept(p, "param") ? STORAGE_PARAM
                                                  : STORAGE_VARIABLE;
    if (storage == STORAGE_PARAM && !parser_at(p, "float"))
        parser_expect(p, "float");
    Type type = value_type(p);
    do
        declarator(p, type, storage);
    while (parser_accept(p, ","));
    parser_expect(p, ";");
}

// assignment = element ( "=" | "+=" | "-=" | "*=" | "/=" ) expression
static void assignment(Parser *p)
{
    static const char *const symbols[] = {"+=", "-=", "*=", "/=", NULL};
    static const Op ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV};
    const Token *name = p->token;
    Variable *variable;
    int *place = parser_element(p, &variable);
    if (!place)
        return;
    if (variable->constant)
        parser_fail(p, name, "`%s` can't be changed", name->text);
    int update = variable->type == TYPE_FLOAT ? text_index(p->token->text, symbols) : -1;
    if (update >= 0 && *place == UNSET)
        parser_fail(p, name, "`%s` has no value yet", name->text);
    parser_expect(p, update >= 0 ? symbols[update] : "=");
    int before = *place, node = parse_expression(p, variable->type);
    if (p->error)
        return;
    *place = update >= 0 ? builder_apply(p->builder, ops[update], before, node, 0) : node;
    builder_name(p->builder, *place, name->text, p->call_depth);
}

// statement = declaration | call ";" | assignment ";"
static void statement(Parser *p)
{
    static const char *const control[] = {"if", "else", "for", "while", "do", "switch", NULL};
    const Token *start = p->token;
    if (parser_at(p, "float") || parser_at(p, "bool") || parser_at(p, "const")) {
        declaration(p);
        return;
    }
    if (parser_at(p, "param"))
        parser_fail(p, start, "declare a `param` outside the functions");
    else if (text_index(start->text, control) >= 0)
        parser_fail(p, start, "formulas have no branches or loops; choose with `a < b ? x : y`");
    else if (start->kind != TOKEN_NAME)
        parser_fail(p, start, "expected a statement");
    else if (start[1].kind == TOKEN_NAME)
        parser_fail(p, start, "unknown type `%s`; formulas have only `float` and `bool`",
                    start->text);
    else if (g_str_equal(start[1].text, "("))
        parse_call(p, true);
    else
        assignment(p);
    parser_expect(p, ";");
}

// body = "{" { statement } [ "return" expression ";" ] "}"
static int body(Parser *p, const Function *function)
{
    parser_expect(p, "{");
    while (p->token != p->end && !parser_at(p, "return") && !parser_at(p, "}"))
        statement(p);
    int result = 0;
    if (function->type != TYPE_VOID) {
        if (!parser_accept(p, "return"))
            parser_fail(p, p->token, "`%s` must end with `return`", function->name->text);
        result = parse_expression(p, function->type);
        parser_expect(p, ";");
    }
    parser_expect(p, "}");
    for (int i = 0; i < function->parameter_count && !p->error; i++) {
        const Token *name = function->parameters[i].name;
        const Variable *variable = parser_variable(p, name);
        for (int k = 0; k < MAX(variable->length, 1); k++)
            if (variable->nodes[k] == UNSET)
                parser_fail(p, name, "`%s` is never given a value", name->text);
    }
    return result;
}

int parse_body(Parser *p, const Function *function, GHashTable *scope)
{
    if (++p->nesting > FORMULA_MAX_NESTING)
        parser_fail(p, p->token, "nested deeper than the limit of %d", FORMULA_MAX_NESTING);
    if (p->error)
        return 0;
    const Token *resume = p->token;
    GHashTable *callers = p->locals;
    p->token = function->body;
    p->locals = scope;
    p->call_depth++;
    int result = body(p, function);
    p->call_depth--;
    p->nesting--;
    p->locals = callers;
    p->token = p->error ? p->end : resume;
    return result;
}

// Parses a function's body where it stands, to find its errors and its end, on stand-in arguments
// whose nodes no real call shares.
static void check_body(Parser *p, const Function *function)
{
    g_autoptr(GHashTable) scope = parser_scope_new();
    p->locals = scope;
    int number = builder_leaf(p->builder, OP_INPUT, -1, NULL);
    int condition = builder_apply(p->builder, OP_LESS, number, 0, 0);
    for (int i = 0; i < function->parameter_count; i++) {
        const Parameter *parameter = &function->parameters[i];
        Variable *variable = parser_declare(p, parameter->name, parameter->type, parameter->length);
        for (int k = 0; !parameter->out && k < MAX(parameter->length, 1); k++)
            variable->nodes[k] = parameter->type == TYPE_BOOL ? condition : number;
    }
    body(p, function);
    p->locals = NULL;
}

// function = ( type | "void" ) NAME "(" [ parameter { "," parameter } ] ")" body
// parameter = [ "out" ] type NAME length
static void definition(Parser *p)
{
    Function *function = g_new0(Function, 1);
    function->type = (Type)text_index(parser_next(p)->text, type_names);
    const Token *name = function->name = new_name(p);
    if (parser_builtin(name->text) != OP_COUNT || g_hash_table_contains(p->functions, name->text))
        parser_fail(p, name, "there is already a function `%s`", name->text);
    if (!p->error && !parser_accept(p, "("))
        parser_fail(p, name, "outside a function, a value must be `const` or `param`");
    while (!p->error && !parser_accept(p, ")")) {
        if (function->parameter_count == MAX_PARAMETERS) {
            parser_fail(p, p->token, "more than the limit of %d parameters", MAX_PARAMETERS);
            break;
        }
        if (function->parameter_count > 0)
            parser_expect(p, ",");
        Parameter *parameter = &function->parameters[function->parameter_count++];
        parameter->out = parser_accept(p, "out");
        parameter->type = value_type(p);
        parameter->name = new_name(p);
        parameter->length = array_length(p);
    }
    function->body = p->token;
    check_body(p, function);
    g_hash_table_insert(p->functions, (void *)name->text, function);
}

// texture = "texture" NAME "=" "{" NUMBER { "," NUMBER } "}" ";"
static void texture(Parser *p)
{
    const Token *name = new_name(p);
    if (!text_is_code_name(name->text, false))
        parser_fail(p, name,
                    "a texture's name is lower-case letters, digits and single underscores");
    if (parser_texture(p, name) >= 0)
        parser_fail(p, name, "there is already a texture `%s`", name->text);
    if (p->textures->len == FORMULA_MAX_TEXTURES)
        parser_fail(p, name, "more than the limit of %d textures", FORMULA_MAX_TEXTURES);
    Texture *texture = g_new0(Texture, 1);
    texture->name = name->text;
    g_ptr_array_add(p->textures, texture);
    parser_expect(p, "=");
    parser_expect(p, "{");
    int count = 0;
    do
        texture->texels[count++] = (uint8_t)parser_whole_number(p, 0, 255);
    while (count < (int)sizeof texture->texels && parser_accept(p, ","));
    while (texture->side * texture->side < count)
        texture->side++;
    if (count < 4 || texture->side * texture->side != count || parser_at(p, ","))
        parser_fail(p, name, "a texture is a square of 2 to %d texels a side", TEXTURE_MAX_SIDE);
    parser_expect(p, "}");
    parser_expect(p, ";");
}

// file = { declaration | texture | function }
static void file(Parser *p)
{
    while (p->token != p->end) {
        if (parser_at(p, "const") || parser_at(p, "param"))
            declaration(p);
        else if (parser_accept(p, "texture"))
            texture(p);
        else if (text_index(p->token->text, type_names) >= 0)
            definition(p);
        else
            parser_fail(p, p->token, "expected `param`, `const` or a function");
    }
}

// The position in `inputs` of the input `name`, for the parameter at `place`. Unless they are
// `fixed`, it is added.
static int input_index(Parser *p, const Token *place, const char *name, GPtrArray *inputs,
                       bool fixed)
{
    guint index = inputs->len;
    if (!fixed) {
        g_ptr_array_add(inputs, (void *)name);
    } else if (!g_ptr_array_find(inputs, name, &index)) {
        g_autoptr(GString) known = g_string_new(NULL);
        for (guint i = 0; i < inputs->len; i++)
            g_string_append_printf(known, "%s%s", i ? ", " : "", (char *)inputs->pdata[i]);
        parser_fail(p, place, "unknown input `%s`; the inputs here are: %s", name, known->str);
    }
    return (int)index;
}

// "size_1" for size[1]; the parameter's own name if it is no array.
static const char *element_name(const Parameter *parameter, int index)
{
    g_autofree char *name = g_strdup_printf("%s_%d", parameter->name->text, index);
    return parameter->length ? text_intern(name) : parameter->name->text;
}

// Calls `function` on the graph's inputs.
static Graph *entry(Parser *p, const Function *function, const char *const *fixed_inputs)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (int i = 0; fixed_inputs && fixed_inputs[i]; i++)
        g_ptr_array_add(inputs, (void *)text_intern(fixed_inputs[i]));
    if (function->type == TYPE_BOOL || (fixed_inputs && function->type == TYPE_VOID))
        parser_fail(p, function->name, "`%s` must return a float", function->name->text);

    g_autoptr(GHashTable) scope = parser_scope_new();
    p->locals = scope;
    for (int i = 0; i < function->parameter_count; i++) {
        const Parameter *parameter = &function->parameters[i];
        const Token *place = parameter->name;
        if (parameter->type != TYPE_FLOAT ||
            (fixed_inputs && (parameter->length || parameter->out)))
            parser_fail(p, place, "`%s` must be a plain float here", place->text);
        Variable *variable = parser_declare(p, place, TYPE_FLOAT, parameter->length);
        for (int k = 0; !parameter->out && k < MAX(parameter->length, 1); k++) {
            const char *name = element_name(parameter, k);
            int index = input_index(p, place, name, inputs, fixed_inputs);
            variable->nodes[k] = builder_leaf(p->builder, OP_INPUT, index, name);
        }
    }
    p->locals = NULL;
    GraphOutput result = {NULL, parse_body(p, function, scope)};
    if (p->error)
        return NULL;

    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(GraphOutput));
    if (function->type != TYPE_VOID)
        g_array_append_val(outputs, result);
    for (int i = 0; i < function->parameter_count; i++) {
        const Parameter *parameter = &function->parameters[i];
        const Variable *variable = g_hash_table_lookup(scope, parameter->name->text);
        for (int k = 0; parameter->out && k < MAX(parameter->length, 1); k++) {
            GraphOutput output = {element_name(parameter, k), variable->nodes[k]};
            g_array_append_val(outputs, output);
        }
    }
    return builder_finish(p->builder, (const char *const *)inputs->pdata, (int)inputs->len,
                          (const GraphOutput *)outputs->data, (int)outputs->len);
}

Graph *parse_function(Source *source, const char *name, const char *const *inputs,
                      GArray *coefficients, GError **error)
{
    g_autoptr(GArray) tokens = lex_source(source, error);
    if (!tokens)
        return NULL;
    g_autoptr(Builder) builder = builder_new();
    g_autoptr(GHashTable) functions = parser_scope_new();
    g_autoptr(GHashTable) globals = parser_scope_new();
    g_autoptr(GPtrArray) textures = g_ptr_array_new();
    const Token *first = &g_array_index(tokens, Token, 0);
    Parser parser = {.token = first,
                     .end = first + tokens->len - 1,
                     .builder = builder,
                     .functions = functions,
                     .globals = globals,
                     .coefficients = coefficients,
                     .textures = textures};
    file(&parser);
    g_ptr_array_extend(source->textures, textures, NULL, NULL);
    const Function *function = g_hash_table_lookup(functions, text_intern(name));
    if (!function)
        parser_fail(&parser, parser.end, "expected a function called `%s`", name);
    Graph *graph = function && !parser.error ? entry(&parser, function, inputs) : NULL;
    if (!graph)
        g_propagate_error(error, parser.error);
    return graph;
}
