#include "formula/cost.h"

static bool fuses(const Graph *graph, const int *uses, const Node *node)
{
    if (node->op != OP_ADD && node->op != OP_SUB)
        return false;
    for (int i = 0; i < 2; i++)
        if (graph->nodes[node->operands[i]].op == OP_MUL && uses[node->operands[i]] == 1)
            return true;
    return false;
}

Cost graph_cost(const Graph *graph)
{
    g_autofree int *uses = graph_count_uses(graph);
    Cost cost = {0};
    for (int n = 0; n < graph->node_count; n++) {
        const Node *node = &graph->nodes[n];
        cost.ops += fuses(graph, uses, node) ? 0 : op_info[node->op].cost;
        cost.slow += op_info[node->op].slow;
    }
    return cost;
}
