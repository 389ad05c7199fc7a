#include "fit/samples.h"

#include "base/text.h"

Samples *samples_new(int capacity, int input_count)
{
    Samples *samples = g_new(Samples, 1);
    *samples = (Samples){0, input_count, g_new(float, (size_t)capacity *input_count),
                         g_new(float, capacity), g_new(int, capacity)};
    return samples;
}

void samples_free(Samples *samples)
{
    if (!samples)
        return;
    g_free(samples->inputs);
    g_free(samples->truth);
    g_free(samples->poses);
    g_free(samples);
}

float *samples_add(Samples *samples, int pose, float truth)
{
    int index = samples->count++;
    samples->poses[index] = pose;
    samples->truth[index] = truth;
    return samples->inputs + (size_t)index * samples->input_count;
}

float *samples_evaluate(const Samples *samples, const Formula *formula, const float *coefficients,
                        Precision precision)
{
    Column columns[SAMPLES_MAX_INPUTS];
    for (int i = 0; i < samples->input_count; i++)
        columns[i] = samples_column(samples, i);
    float *values = g_new(float, samples->count);
    formula_evaluate(formula, coefficients, precision, columns, samples->count, values);
    return values;
}

char *samples_describe(const Samples *samples, const Formula *formula, int index)
{
    GString *text = g_string_new(NULL);
    const float *inputs = samples->inputs + (size_t)index * samples->input_count;
    for (int i = 0; i < samples->input_count; i++)
        g_string_append_printf(text, "%s%s = %s", i ? ", " : "", formula->whole->inputs[i],
                               text_from_float(inputs[i]).text);
    return g_string_free(text, FALSE);
}
