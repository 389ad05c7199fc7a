// Grows a graph node by node. Equal expressions share a node, arithmetic on literals alone is done
// at once, and a product with 1 is its other factor. These are exact; nothing else is rewritten.
#pragma once

#include "formula/graph.h"

typedef struct Builder Builder;

Builder *builder_new(void);
void builder_free(Builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)

// Each returns the index of a node. Node 0 is the literal 0.
int builder_literal(Builder *builder, float value);
int builder_leaf(Builder *builder, Op op, int index, const char *name);
int builder_apply(Builder *builder, Op op, int a, int b, int c);
int builder_fetch(Builder *builder, const Texture *texture, int index, int u, int v);

// Offers a name for a node. The one offered at the least depth of calls wins, then the first.
void builder_name(Builder *builder, int node, const char *name, int depth);

int builder_size(const Builder *builder);
Op builder_op(const Builder *builder, int node);

// The graph of all that `outputs` need.
Graph *builder_finish(const Builder *builder, const char *const *inputs, int input_count,
                      const GraphOutput *outputs, int output_count);
