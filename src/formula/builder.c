#include "formula/builder.h"

#include <math.h>
#include <string.h>

struct Builder {
    GArray *nodes;
    GArray *name_depths; // by node
    GHashTable *known;   // Key -> node
};

typedef struct {
    guint32 words[OP_MAX_ARITY + 3];
} Key;

static guint key_hash(gconstpointer data)
{
    const Key *key = data;
    guint hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(key->words); i++)
        hash = (hash ^ key->words[i]) * 16777619u;
    return hash;
}

static gboolean key_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

static Key key_of(Node node)
{
    int a = node.operands[0], b = node.operands[1];
    bool commutes = node.op == OP_ADD || node.op == OP_MUL;
    Key key = {{0, node.op, node.index, commutes ? MIN(a, b) : a, commutes ? MAX(a, b) : b,
                node.operands[2]}};
    memcpy(&key.words[0], &node.literal, sizeof node.literal);
    return key;
}

static Node *node_at(const Builder *builder, int node)
{
    return &g_array_index(builder->nodes, Node, node);
}

static int add(Builder *builder, Node node)
{
    Key key = key_of(node);
    gpointer found;
    if (g_hash_table_lookup_extended(builder->known, &key, NULL, &found))
        return GPOINTER_TO_INT(found);
    int index = builder_size(builder), depth = G_MAXINT;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): how GLib's tables hold integers
    g_hash_table_insert(builder->known, g_memdup2(&key, sizeof key), GINT_TO_POINTER(index));
    g_array_append_val(builder->nodes, node);
    g_array_append_val(builder->name_depths, depth);
    return index;
}

Builder *builder_new(void)
{
    Builder *builder = g_new(Builder, 1);
    builder->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    builder->name_depths = g_array_new(FALSE, FALSE, sizeof(int));
    builder->known = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    builder_literal(builder, 0);
    return builder;
}

void builder_free(Builder *builder)
{
    g_array_unref(builder->nodes);
    g_array_unref(builder->name_depths);
    g_hash_table_unref(builder->known);
    g_free(builder);
}

int builder_literal(Builder *builder, float value)
{
    return add(builder, (Node){OP_LITERAL, .literal = value});
}

int builder_leaf(Builder *builder, Op op, int index, const char *name)
{
    return add(builder, (Node){op, .index = index, .name = name});
}

// The value of `node` if it is arithmetic on literals, or else NaN. Library functions are left
// alone, since their last bit differs between machines.
static float folded(const Builder *builder, Node node)
{
    bool exact = node.op == OP_ADD || node.op == OP_SUB || node.op == OP_MUL || node.op == OP_DIV ||
                 node.op == OP_NEG || node.op == OP_SQRT;
    for (int i = 0; i < OP_MAX_ARITY; i++)
        if (!exact || builder_op(builder, node.operands[i]) != OP_LITERAL)
            return NAN;
    Batch a = {{node_at(builder, node.operands[0])->literal}};
    Batch b = {{node_at(builder, node.operands[1])->literal}};
    Batch result;
    op_apply(node.op, (const Batch *[]){&a, &b, &b}, &result);
    return result.lane[0];
}

static bool is_one(const Builder *builder, int node)
{
    return builder_op(builder, node) == OP_LITERAL && node_at(builder, node)->literal == 1;
}

int builder_apply(Builder *builder, Op op, int a, int b, int c)
{
    Node node = {op, .operands = {a, b, c}};
    float value = folded(builder, node);
    if (isfinite(value))
        return builder_literal(builder, value);
    if (op == OP_MUL && (is_one(builder, a) || is_one(builder, b)))
        return is_one(builder, a) ? b : a;
    if (op == OP_DIV && is_one(builder, a))
        node = (Node){OP_RCP, .operands = {b}};
    return add(builder, node);
}

int builder_fetch(Builder *builder, const Texture *texture, int index, int u, int v)
{
    return add(builder, (Node){OP_TEXTURE, {u, v}, index, .texture = texture});
}

void builder_name(Builder *builder, int node, const char *name, int depth)
{
    int *best = &g_array_index(builder->name_depths, int, node);
    if (op_info[builder_op(builder, node)].arity > 0 && depth < *best) {
        *best = depth;
        node_at(builder, node)->name = name;
    }
}

int builder_size(const Builder *builder)
{
    return (int)builder->nodes->len;
}

Op builder_op(const Builder *builder, int node)
{
    return node_at(builder, node)->op;
}

Graph *builder_finish(const Builder *builder, const char *const *inputs, int input_count,
                      const GraphOutput *outputs, int output_count)
{
    g_autofree int *input_of = g_new(int, builder_size(builder));
    for (int n = 0; n < builder_size(builder); n++)
        input_of[n] = builder_op(builder, n) == OP_INPUT ? node_at(builder, n)->index : -1;
    return graph_extract(node_at(builder, 0), builder_size(builder), input_of, inputs, input_count,
                         outputs, output_count);
}
