// Expressions and calls. Each rule returns the node that holds its value.
#include <string.h>

#include "formula/parse.h"
#include "formula/parser.h"

static int conditional(Parser *p);

// `node`, which was written at `start`, if it has this type.
static int typed(Parser *p, const Token *start, int node, Type type)
{
    if (op_is_condition(builder_op(p->builder, node)) != (type == TYPE_BOOL))
        parser_fail(p, start,
                    type == TYPE_BOOL ? "expected a comparison, found a number"
                                      : "expected a number; a comparison can only choose, with ?:");
    return p->error ? 0 : node;
}

static int apply(Parser *p, const Token *at, Op op, int a, int b)
{
    a = typed(p, at, a, TYPE_FLOAT);
    b = typed(p, at, b, TYPE_FLOAT);
    return builder_apply(p->builder, op, a, b, 0);
}

int parse_expression(Parser *p, Type type)
{
    const Token *start = p->token;
    return typed(p, start, conditional(p), type);
}

// Steps over the "(" or "," before argument `index` of `count`, or the ")" after the last.
static void argument_boundary(Parser *p, const Token *name, int index, int count)
{
    if (index == 0)
        parser_expect(p, "(");
    if (index < count ? parser_at(p, ")") : parser_at(p, ","))
        parser_fail(p, p->token, "`%s` takes %d argument%s", name->text, count,
                    count == 1 ? "" : "s");
    if (index == count)
        parser_expect(p, ")");
    else if (index > 0)
        parser_expect(p, ",");
}

static int call_builtin(Parser *p, const Token *name, Op op)
{
    int operands[OP_MAX_ARITY] = {0}, arity = op_info[op].arity;
    for (int i = 0; i < arity; i++) {
        argument_boundary(p, name, i, arity);
        operands[i] = parse_expression(p, TYPE_FLOAT);
    }
    argument_boundary(p, name, arity, arity);
    return builder_apply(p->builder, op, operands[0], operands[1], operands[2]);
}

// fetch = "texture" "(" NAME "," expression "," expression ")"
static int fetch(Parser *p, const Token *name)
{
    argument_boundary(p, name, 0, 3);
    const Token *first = parser_next(p);
    int index = parser_texture(p, first);
    if (index < 0)
        parser_fail(p, first, "expected the name of a texture");
    argument_boundary(p, name, 1, 3);
    int u = parse_expression(p, TYPE_FLOAT);
    argument_boundary(p, name, 2, 3);
    int v = parse_expression(p, TYPE_FLOAT);
    argument_boundary(p, name, 3, 3);
    return p->error ? 0 : builder_fetch(p->builder, p->textures->pdata[index], index, u, v);
}

// argument = expression | NAME of an array | element, for an `out` parameter
// Gives where the argument's nodes are, or NULL after an error. `value` is room for one.
static int *argument(Parser *p, const Parameter *parameter, int *value)
{
    const Token *start = p->token;
    if (!parameter->length && !parameter->out) {
        *value = parse_expression(p, parameter->type);
        return value;
    }
    Variable *variable;
    int *nodes;
    if (parameter->length) {
        variable = parser_variable(p, parser_next(p));
        nodes = variable && variable->length == parameter->length ? variable->nodes : NULL;
        if (!nodes)
            parser_fail(p, start, "expected an array of %d", parameter->length);
        for (int i = 0; nodes && !parameter->out && i < parameter->length; i++)
            if (nodes[i] == UNSET)
                parser_fail(p, start, "`%s[%d]` has no value yet", start->text, i);
    } else {
        nodes = parser_element(p, &variable);
    }
    if (nodes && parameter->out && (variable->constant || variable->type != parameter->type))
        parser_fail(p, start, "an `out` argument must be a variable of the parameter's type");
    return p->error ? NULL : nodes;
}

static int call_function(Parser *p, const Token *name, const Function *function)
{
    int count = function->parameter_count, values[MAX_PARAMETERS] = {0};
    int *places[MAX_PARAMETERS] = {NULL};
    const Token *starts[MAX_PARAMETERS] = {NULL};
    for (int i = 0; i < count; i++) {
        argument_boundary(p, name, i, count);
        starts[i] = p->token;
        places[i] = argument(p, &function->parameters[i], &values[i]);
        if (!places[i])
            return 0;
    }
    argument_boundary(p, name, count, count);

    g_autoptr(GHashTable) scope = parser_scope_new();
    GHashTable *callers = p->locals;
    p->locals = scope;
    for (int i = 0; i < count; i++) {
        const Parameter *parameter = &function->parameters[i];
        Variable *variable = parser_declare(p, parameter->name, parameter->type, parameter->length);
        if (!parameter->out)
            memcpy(variable->nodes, places[i], MAX(parameter->length, 1) * sizeof(int));
    }
    p->locals = callers;
    int result = parse_body(p, function, scope);

    for (int i = 0; i < count && !p->error; i++) {
        const Parameter *parameter = &function->parameters[i];
        const Variable *variable = g_hash_table_lookup(scope, parameter->name->text);
        for (int k = 0; parameter->out && k < MAX(parameter->length, 1); k++) {
            places[i][k] = variable->nodes[k];
            builder_name(p->builder, variable->nodes[k], starts[i]->text, p->call_depth);
        }
    }
    return result;
}

static void fail_unknown_function(Parser *p, const Token *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (Op op = OP_ADD; op < OP_COUNT; op++)
        if (g_ascii_isalpha(op_info[op].spelling[0]))
            g_ptr_array_add(known, (void *)op_info[op].spelling);
    g_autofree gpointer *defined = g_hash_table_get_keys_as_array(p->functions, NULL);
    for (gpointer *key = defined; *key; key++)
        g_ptr_array_add(known, *key);
    parser_fail_unknown(p, name, "function", known);
}

// call = NAME "(" [ argument { "," argument } ] ")"
int parse_call(Parser *p, bool is_statement)
{
    const Token *name = parser_next(p);
    const Function *function = g_hash_table_lookup(p->functions, name->text);
    Op op = parser_builtin(name->text);
    if (op != OP_COUNT)
        return op == OP_TEXTURE ? fetch(p, name) : call_builtin(p, name, op);
    if (!function)
        fail_unknown_function(p, name);
    else if (function->type == TYPE_VOID && !is_statement)
        parser_fail(p, name, "`%s` returns nothing", name->text);
    else
        return call_function(p, name, function);
    return 0;
}

// primary = NUMBER | call | element | "(" expression ")"
static int primary(Parser *p)
{
    const Token *start = p->token;
    if (start->kind == TOKEN_NUMBER)
        return builder_literal(p->builder, parser_next(p)->number);
    if (start->kind == TOKEN_NAME && g_str_equal(start[1].text, "("))
        return parse_call(p, false);
    if (start->kind == TOKEN_NAME) {
        Variable *variable;
        const int *node = parser_element(p, &variable);
        if (node && *node != UNSET)
            return *node;
        parser_fail(p, start, "`%s` has no value yet", start->text);
    } else if (parser_accept(p, "(")) {
        int node = conditional(p);
        parser_expect(p, ")");
        return node;
    }
    parser_fail(p, start, "expected a number, a name or `(`");
    return 0;
}

// unary = { "-" | "+" } primary
static int unary(Parser *p)
{
    const Token *start = p->token;
    bool negate = false;
    while (parser_at(p, "-") || parser_at(p, "+"))
        negate ^= parser_next(p)->text[0] == '-';
    int node = primary(p);
    return negate ? apply(p, start, OP_NEG, node, 0) : node;
}

// product = unary { ( "*" | "/" ) unary }
static int product(Parser *p)
{
    int node = unary(p);
    while (parser_at(p, "*") || parser_at(p, "/")) {
        const Token *symbol = parser_next(p);
        node = apply(p, symbol, symbol->text[0] == '*' ? OP_MUL : OP_DIV, node, unary(p));
    }
    return node;
}

// sum = product { ( "+" | "-" ) product }
static int sum(Parser *p)
{
    int node = product(p);
    while (parser_at(p, "+") || parser_at(p, "-")) {
        const Token *symbol = parser_next(p);
        node = apply(p, symbol, symbol->text[0] == '+' ? OP_ADD : OP_SUB, node, product(p));
    }
    return node;
}

// comparison = sum [ ( "<" | "<=" | ">" | ">=" ) sum ]
static int comparison(Parser *p)
{
    int left = sum(p);
    if (parser_at(p, "=="))
        parser_fail(p, p->token, "there is no `==`: half precision makes it unreliable");
    char direction = p->token->text[0];
    if (direction != '<' && direction != '>')
        return left;
    const Token *symbol = parser_next(p);
    Op op = symbol->length == 1 ? OP_LESS : OP_LESS_EQUAL;
    int right = sum(p);
    return direction == '<' ? apply(p, symbol, op, left, right) : apply(p, symbol, op, right, left);
}

// expression = comparison [ "?" expression ":" expression ]
static int conditional(Parser *p)
{
    const Token *start = p->token;
    if (++p->nesting > FORMULA_MAX_NESTING)
        parser_fail(p, start, "nested deeper than the limit of %d", FORMULA_MAX_NESTING);
    int node = comparison(p);
    if (parser_accept(p, "?")) {
        int condition = typed(p, start, node, TYPE_BOOL);
        int chosen = parse_expression(p, TYPE_FLOAT);
        parser_expect(p, ":");
        int other = parse_expression(p, TYPE_FLOAT);
        node = builder_apply(p->builder, OP_SELECT, condition, chosen, other);
    }
    p->nesting--;
    return node;
}
