#include "formula/evaluate.h"

#include <stdlib.h>
#include <string.h>

#include "base/half.h"
#include "base/simd.h"

struct Evaluator {
    const Graph *graph;
    Precision precision;
    Batch *inputs, *values;
    Batch *weights; // by node: d output / d node; made on first use
    bool *fitted;   // by node: whether it depends on a coefficient
};

Batch *batches_new(int count)
{
    Batch *batches = aligned_alloc(_Alignof(Batch), MAX(count, 1) * sizeof(Batch));
    if (!batches)
        g_error("out of memory");
    return batches;
}

void batch_load(Batch *batch, Column column, size_t first, int count)
{
    const float *values = column.values + first * column.stride;
    if (column.stride == 1 && count == LANES) {
        memcpy(batch->lane, values, sizeof batch->lane);
    } else if (column.stride == 0) {
        for (int i = 0; i < LANES; i++)
            batch->lane[i] = *values;
    } else {
        for (int i = 0; i < LANES; i++)
            batch->lane[i] = values[MIN(i, count - 1) * column.stride];
    }
}

VECTORISED static void round_batch(Batch *batch, Precision precision)
{
    if (precision == PRECISION_HALF) {
        for (int i = 0; i < LANES; i++)
            batch->lane[i] = half_round(batch->lane[i]);
    } else {
        for (int i = 0; i < LANES; i++)
            batch->lane[i] = half_round_flushed(batch->lane[i]);
    }
}

Evaluator *evaluator_new(const Graph *graph, const float *coefficients, Precision precision)
{
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){graph, precision, .inputs = batches_new(graph->input_count),
                             .values = batches_new(graph->node_count)};
    for (int n = 0; n < graph->node_count; n++) {
        const Node *node = &graph->nodes[n];
        if (node->op != OP_LITERAL && node->op != OP_COEFFICIENT)
            continue;
        const float *constant =
            node->op == OP_LITERAL ? &node->literal : &coefficients[node->index];
        batch_load(&evaluator->values[n], (Column){constant, 0}, 0, LANES);
        if (precision != PRECISION_FLOAT)
            round_batch(&evaluator->values[n], precision);
    }
    return evaluator;
}

void evaluator_free(Evaluator *evaluator)
{
    free(evaluator->inputs);
    free(evaluator->values);
    free(evaluator->weights);
    g_free(evaluator->fitted);
    g_free(evaluator);
}

Batch *evaluator_input(Evaluator *evaluator, int input)
{
    return &evaluator->inputs[input];
}

const Batch *evaluator_output(const Evaluator *evaluator, int output)
{
    return &evaluator->values[evaluator->graph->outputs[output].node];
}

static void find_operands(const Evaluator *evaluator, const Node *node, const Batch **operands)
{
    for (int i = 0; i < OP_MAX_ARITY; i++)
        operands[i] = &evaluator->values[node->operands[i]];
}

void evaluator_run(Evaluator *evaluator)
{
    for (int n = 0; n < evaluator->graph->node_count; n++) {
        const Node *node = &evaluator->graph->nodes[n];
        if (node->op == OP_LITERAL || node->op == OP_COEFFICIENT)
            continue;
        if (node->op == OP_INPUT) {
            evaluator->values[n] = evaluator->inputs[node->index];
        } else {
            const Batch *operands[OP_MAX_ARITY];
            find_operands(evaluator, node, operands);
            if (node->texture)
                texture_apply(node->texture, operands, &evaluator->values[n]);
            else
                op_apply(node->op, operands, &evaluator->values[n]);
        }
        if (evaluator->precision != PRECISION_FLOAT)
            round_batch(&evaluator->values[n], evaluator->precision);
    }
}

static bool *find_fitted(const Graph *graph)
{
    bool *fitted = g_new0(bool, graph->node_count);
    for (int n = 0; n < graph->node_count; n++) {
        const Node *node = &graph->nodes[n];
        fitted[n] = node->op == OP_COEFFICIENT;
        for (int i = 0; i < op_info[node->op].arity && !op_is_condition(node->op); i++)
            fitted[n] |= fitted[node->operands[i]];
    }
    return fitted;
}

void evaluator_differentiate(Evaluator *evaluator, const Batch *weight, Batch *slopes)
{
    const Graph *graph = evaluator->graph;
    if (!evaluator->weights) {
        evaluator->weights = batches_new(graph->node_count);
        evaluator->fitted = find_fitted(graph);
    }
    Batch *weights = evaluator->weights;
    memset(weights, 0, graph->node_count * sizeof *weights);
    weights[graph->outputs[0].node] = *weight;
    for (int n = graph->node_count - 1; n >= 0; n--) {
        const Node *node = &graph->nodes[n];
        if (node->op == OP_COEFFICIENT)
            slopes[node->index] = weights[n];
        const Batch *operands[OP_MAX_ARITY];
        find_operands(evaluator, node, operands);
        for (int i = 0; evaluator->fitted[n] && i < op_info[node->op].arity; i++) {
            Batch *sum = &weights[node->operands[i]];
            if (node->texture)
                texture_chain(node->texture, i, operands, &weights[n], sum);
            else if (evaluator->fitted[node->operands[i]])
                op_chain(node->op, i, operands, &evaluator->values[n], &weights[n], sum);
        }
    }
}

void graph_evaluate(const Graph *graph, const float *coefficients, const float *inputs,
                    float *outputs)
{
    g_autoptr(Evaluator) evaluator = evaluator_new(graph, coefficients, PRECISION_FLOAT);
    for (int i = 0; i < graph->input_count; i++)
        batch_load(evaluator_input(evaluator, i), (Column){&inputs[i], 0}, 0, 1);
    evaluator_run(evaluator);
    for (int i = 0; i < graph->output_count; i++)
        outputs[i] = evaluator_output(evaluator, i)->lane[0];
}
