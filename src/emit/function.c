#include "emit/function.h"

#include <string.h>

#include "emit/names.h"

// An expression with more operators than this goes into a variable, for readers and for compilers.
enum { MOST_INLINED = 12 };

// How tightly an expression holds together.
typedef enum {
    BINDS_CHOICE,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_ATOM
} Binding;

typedef struct {
    const char *text;
    Binding binding;
    int operators;
} Expression;

typedef struct {
    Code *code;
    const EmitFunction *function;
    const char *type; // of the numbers in the body
    Names *names;
    const char **inputs, **outputs; // how to read each input, and where to assign each output
    const char *result;             // the variable that holds a returned struct
    Expression *values;             // by node
} Writer;

static const char **output_names(const Graph *graph)
{
    const char **names = g_new0(const char *, graph->output_count + 1);
    for (int i = 0; i < graph->output_count; i++)
        names[i] = graph->outputs[i].name;
    return names;
}

void emit_output_struct(Code *code, const char *type, const Graph *graph)
{
    g_autofree const char **names = output_names(graph);
    code_struct(code, type, names, graph->output_count);
}

const char *const *emit_output_members(Code *code, const Graph *graph)
{
    g_autofree const char **names = output_names(graph);
    return code_member_names(code, names, graph->output_count);
}

static Expression atom(const char *text)
{
    return (Expression){text, text[0] == '-' ? BINDS_SIGN : BINDS_ATOM, 0};
}

static Expression literal(Writer *w, float value)
{
    return atom(code_literal(w->code, value, w->function->half));
}

static const char *bracketed(Writer *w, Expression operand, Binding least)
{
    return operand.binding >= least ? operand.text : code_format(w->code, "(%s)", operand.text);
}

// Operators group from the left, so a right operand that binds no tighter keeps its brackets.
static Expression infix(Writer *w, Expression a, const char *symbol, Expression b, Binding binding)
{
    const char *text = code_format(w->code, "%s %s %s", bracketed(w, a, binding), symbol,
                                   bracketed(w, b, binding + 1));
    return (Expression){text, binding, 0};
}

static Expression call(Writer *w, Op op, const Expression *arguments, int count)
{
    const Dialect *dialect = w->code->dialect;
    g_autoptr(GString) text = g_string_new(dialect->calls[op]);
    if (!dialect->calls[op])
        g_string_printf(text, "%s%s%s", dialect->call_start, op_info[op].spelling,
                        dialect->call_end);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "(", arguments[i].text);
    const char *conversion = w->function->half && dialect->calls_widen ? dialect->to_half : "";
    return atom(code_convert(w->code, conversion, code_format(w->code, "%s)", text->str)));
}

static Expression choice(Writer *w, Expression condition, Expression yes, Expression no)
{
    if (w->code->dialect->calls[OP_SELECT])
        return call(w, OP_SELECT, (Expression[]){no, yes, condition}, 3);
    const char *text =
        code_format(w->code, "%s ? %s : %s", condition.text, bracketed(w, yes, BINDS_SUM), no.text);
    return (Expression){text, BINDS_CHOICE, 0};
}

static Expression apply(Writer *w, Op op, const Expression *of)
{
    const char *symbol = op_info[op].spelling;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
        return infix(w, of[0], symbol, of[1], BINDS_SUM);
    case OP_MUL:
    case OP_DIV:
        return infix(w, of[0], symbol, of[1], BINDS_PRODUCT);
    case OP_RCP:
        return infix(w, literal(w, 1), "/", of[0], BINDS_PRODUCT);
    case OP_LESS:
    case OP_LESS_EQUAL:
        return infix(w, of[0], symbol, of[1], BINDS_COMPARISON);
    case OP_NEG:
        return atom(code_format(w->code, "-%s", bracketed(w, of[0], BINDS_ATOM)));
    case OP_SELECT:
        return choice(w, of[0], of[1], of[2]);
    default:
        if (!g_strcmp0(w->code->dialect->calls[op], "clamp"))
            return call(w, op, (Expression[]){of[0], literal(w, 0), literal(w, 1)}, 3);
        return call(w, op, of, op_info[op].arity);
    }
}

// Textures are sampled in float.
static Expression fetch(Writer *w, const Texture *texture, const Expression *at)
{
    const Dialect *dialect = w->code->dialect;
    const char *widen = w->function->half ? dialect->to_float : "";
    const char *text = code_format(w->code, "$p_texture_%s(%s, %s)", texture->name,
                                   code_convert(w->code, widen, at[0].text),
                                   code_convert(w->code, widen, at[1].text));
    return atom(code_convert(w->code, w->function->half ? dialect->to_half : "", text));
}

static Expression operation(Writer *w, const Node *node)
{
    Expression operands[OP_MAX_ARITY];
    int operators = 1;
    for (int i = 0; i < OP_MAX_ARITY; i++) {
        operands[i] = i < op_info[node->op].arity ? w->values[node->operands[i]] : atom("");
        operators += operands[i].operators;
    }
    Expression result =
        node->texture ? fetch(w, node->texture, operands) : apply(w, node->op, operands);
    result.operators = operators;
    return result;
}

static Expression variable(Writer *w, const char *type, const char *wanted, const char *value)
{
    const char *name = names_add(w->names, wanted);
    code_line(w->code, 1, "%s = %s;", code_local(w->code, type, name, true), value);
    return atom(name);
}

static Expression constant(Writer *w, const Node *node)
{
    const EmitFunction *function = w->function;
    const char *name = names_add(w->names, node->name);
    const char *value = function->coefficient_macros
                            ? function->coefficient_macros[node->index]
                            : literal(w, function->coefficients[node->index]).text;
    code_line(w->code, 1, "const %s = %s;", code_typed(w->code, w->type, name), value);
    return atom(name);
}

static Expression input(Writer *w, const Node *node)
{
    const char *text = w->inputs[node->index];
    bool is_member = node->index < w->function->members;
    if (!w->function->half)
        return atom(text);
    const char *name = is_member ? node->name : code_format(w->code, "%s_half", node->name);
    return variable(w, w->type, name, code_convert(w->code, w->code->dialect->to_half, text));
}

// Writes the declarations of all nodes with this kind of leaf, as a paragraph.
static void write_leaves(Writer *w, Op op, Expression (*leaf)(Writer *, const Node *))
{
    const Graph *graph = w->function->graph;
    size_t before = w->code->text->len;
    for (int n = 0; n < graph->node_count; n++)
        if (graph->nodes[n].op == op)
            w->values[n] = leaf(w, &graph->nodes[n]);
    if (w->code->text->len > before)
        code_add(w->code, "\n");
}

// A value gets a variable if the formula gave it one, if it is used twice, or if it has grown long.
// One that is only an output needs none, and nor does a bare negation.
static void write_operations(Writer *w)
{
    const Graph *graph = w->function->graph;
    g_autofree int *uses = graph_count_uses(graph);
    g_autofree bool *is_output = g_new0(bool, graph->node_count);
    for (int i = 0; i < graph->output_count; i++)
        is_output[graph->outputs[i].node] = true;

    for (int n = 0; n < graph->node_count; n++) {
        const Node *node = &graph->nodes[n];
        if (node->op == OP_LITERAL)
            w->values[n] = literal(w, node->literal);
        if (op_info[node->op].arity == 0)
            continue;
        Expression value = operation(w, node);
        bool shared = uses[n] > 1 && !(node->op == OP_NEG && value.operators == 1);
        if (shared || (!is_output[n] && (node->name || value.operators > MOST_INLINED)))
            value =
                variable(w, op_is_condition(node->op) ? "bool" : w->type, node->name, value.text);
        w->values[n] = value;
    }
}

static void add_parameter(GString *list, const char *parameter)
{
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", parameter);
}

// Declares the struct that brings `count` inputs from `first` on, and gives its name.
static const char *declare_struct(Writer *w, GString *list, EmitStruct from, int first, int count)
{
    const char *name = names_add(w->names, from.variable);
    add_parameter(list, code_typed(w->code, from.type, name));
    const char *const *members =
        code_member_names(w->code, w->function->graph->inputs + first, count);
    for (int i = 0; i < count; i++)
        w->inputs[first + i] = code_format(w->code, "%s.%s", name, members[i]);
    return name;
}

// Names the inputs and declares them in `list`. Gives the name of the `from` struct, if any.
static const char *declare_inputs(Writer *w, GString *list)
{
    const EmitFunction *function = w->function;
    const Graph *graph = function->graph;
    const char *from = NULL;
    if (function->from.type)
        from = declare_struct(w, list, function->from, 0, function->members);
    if (function->also.type)
        declare_struct(w, list, function->also, function->members, function->also_members);
    for (int i = function->members + function->also_members; i < graph->input_count; i++) {
        w->inputs[i] = names_add(w->names, graph->inputs[i]);
        add_parameter(list, code_typed(w->code, w->code->dialect->float_type, w->inputs[i]));
    }
    return from;
}

// Names the outputs and declares those that are parameters. Gives the type returned, or NULL.
static const char *declare_outputs(Writer *w, GString *list)
{
    const EmitFunction *function = w->function;
    const Graph *graph = function->graph;
    const Dialect *dialect = w->code->dialect;
    if (function->to.type) {
        w->result = names_add(w->names, function->to.variable);
        const char *const *members = emit_output_members(w->code, graph);
        for (int i = 0; i < graph->output_count; i++)
            w->outputs[i] = code_format(w->code, "%s.%s", w->result, members[i]);
        return function->to.type;
    }
    const char *returned = NULL;
    for (int i = 0; i < graph->output_count; i++) {
        if (!graph->outputs[i].name) {
            returned = w->type;
            continue;
        }
        const char *name = names_add(w->names, graph->outputs[i].name);
        add_parameter(list, code_format(w->code, dialect->out_parameter, w->type, name));
        w->outputs[i] = code_format(w->code, "%s%s", dialect->out_target, name);
    }
    return returned;
}

// C and Metal warn of a parameter that is never read.
static void write_unused(Writer *w, const char *from)
{
    const Graph *graph = w->function->graph;
    Target target = w->code->dialect->target;
    if (target != TARGET_C && target != TARGET_METAL)
        return;
    g_autofree bool *used = g_new0(bool, graph->input_count + 1);
    for (int n = 0; n < graph->node_count; n++)
        if (graph->nodes[n].op == OP_INPUT)
            used[graph->nodes[n].index] = true;
    if (from && !memchr(used, true, w->function->members))
        code_line(w->code, 1, "(void)%s;", from);
    for (int i = w->function->members + w->function->also_members; i < graph->input_count; i++)
        if (!used[i])
            code_line(w->code, 1, "(void)%s;", w->inputs[i]);
}

static void write_outputs(Writer *w)
{
    Code *code = w->code;
    const Graph *graph = w->function->graph;
    const char *returned = w->result;
    if (w->result)
        code_line(code, 1, "%s;", code_local(code, w->function->to.type, w->result, false));
    if (w->result && graph->output_count == 0)
        code_line(code, 1, "%s.%s = %s;", w->result, CODE_NO_MEMBER, code_literal(code, 0, false));
    const char *conversion = w->result && w->function->half ? code->dialect->to_float : "";
    for (int i = 0; i < graph->output_count; i++) {
        const char *value = w->values[graph->outputs[i].node].text;
        if (w->outputs[i])
            code_line(code, 1, "%s = %s;", w->outputs[i], code_convert(code, conversion, value));
        else
            returned = value;
    }
    if (returned)
        code_line(code, 1, "return %s;", returned);
}

void emit_function(Code *code, const EmitFunction *function)
{
    const Graph *graph = function->graph;
    g_autoptr(Names) names = names_new(code->prefix);
    g_autofree const char **inputs = g_new0(const char *, graph->input_count + 1);
    g_autofree const char **outputs = g_new0(const char *, graph->output_count + 1);
    g_autofree Expression *values = g_new0(Expression, graph->node_count + 1);
    const char *type = function->half ? code->dialect->half_type : code->dialect->float_type;
    Writer writer = {code, function, type, names, inputs, outputs, NULL, values};

    g_autoptr(GString) parameters = g_string_new(NULL);
    const char *from = declare_inputs(&writer, parameters);
    const char *returned = declare_outputs(&writer, parameters);
    code_begin_function(code, returned, function->name, parameters->str);
    write_unused(&writer, from);
    write_leaves(&writer, OP_COEFFICIENT, constant);
    write_leaves(&writer, OP_INPUT, input);
    write_operations(&writer);
    write_outputs(&writer);
    code_add(code, "}\n");
}
