#include "report/card.h"

#include <string.h>

#include "base/text.h"
#include "report/html.h"
#include "report/plot.h"
#include "report/tile.h"

static void add_figures(GString *page, const Model *model)
{
    const Formula *formula = model->formula;
    html_add(page,
             "<dl><div><dt>RMSE, half</dt><dd>%.4f</dd></div><div><dt>float</dt><dd>%.4f</dd></div>"
             "<div><dt>bias</dt><dd>%+.4f</dd></div><div><dt>99%% within</dt><dd>%.4f</dd></div>"
             "<div><dt>maximum</dt><dd>%.4f</dd></div>"
             "<div><dt>ops a pixel</dt><dd>%d</dd></div><div><dt>slow</dt><dd>%d</dd></div>"
             "<div><dt>a blob</dt><dd>%d</dd></div></dl>",
             model->in_half.rmse, model->in_float.rmse, model->in_half.bias, model->in_half.p99,
             model->in_half.max, formula->pixel_cost.ops, formula->pixel_cost.slow,
             formula->blob_cost.ops);
}

static void add_study(GString *page, const Row *row, const Study *study, const char *title)
{
    html_add(page, "<div class='study'><figure><figcaption><b>%s</b></figcaption>", title);
    tile_add_sketch(page, study);
    html_add(page, "</figure><figure><figcaption>Truth</figcaption>");
    tile_add_map(page, study->truth, "The ray-traced truth");
    html_add(page, "</figure><figure><figcaption>Model</figcaption>");
    tile_add_map(page, study->model, "The model");
    html_add(page, "</figure><figure><figcaption>Error, up to %.3f</figcaption>",
             study->largest_error);
    tile_add_error(page, study);
    html_add(page,
             "</figure><figure class='falloff'><figcaption>Occlusion <span class='along'>along "
             "x</span> and <span class='across'>along z</span>: dots are traced</figcaption>");
    plot_add_falloff(page, study);
    html_add(page, "</figure><p class='inputs'>");
    for (int i = 0; i < row->signature.blob_input_count; i++)
        html_add(page, "<span title='%s'>%s %.3f</span> ", row_input_meaning(row, i),
                 row->signature.inputs[i], study->inputs[i]);
    html_add(page, "</p></div>\n");
}

static void add_fades(GString *page, const Portrait *portrait)
{
    html_add(page, "<div class='fades'>");
    for (size_t i = 0; i < G_N_ELEMENTS(portrait->curves); i++) {
        const PuffCurve *curves = portrait->curves[i];
        html_add(
            page,
            "<figure><figcaption>Alpha against gap, %g radii from the centre, at optical depths "
            "<span class='along'>%g</span> and <span class='across'>%g</span></figcaption>",
            curves[0].offset, curves[0].optical_depth, curves[1].optical_depth);
        plot_add_fades(page, curves);
        html_add(page, "</figure>");
    }
    html_add(page, "</div>\n");
}

void card_add_source(GString *page, const char *text)
{
    html_add(page, "<pre>");
    for (const char *comment; (comment = strstr(text, "//"));) {
        size_t length = strcspn(comment, "\n");
        g_autofree char *code = g_strndup(text, (size_t)(comment - text));
        g_autofree char *remark = g_strndup(comment, length);
        html_add(page, "%s<i>%s</i>", code, remark);
        text = comment + length;
    }
    html_add(page, "%s</pre>", text);
}

static void add_formula(GString *page, const Model *model)
{
    const Formula *formula = model->formula;
    html_add(page, "<details><summary>Formula and coefficients: %s</summary><div class='formula'>",
             source_file(formula->source, 0)->name);
    g_autofree char *text = formula_with_starts(formula, model->coefficients);
    card_add_source(page, text);
    html_add(page, "<table>");
    for (int i = 0; i < formula->coefficient_count; i++)
        html_add(page, "<tr><th>%s</th><td>%s</td></tr>", formula->coefficients[i].name,
                 text_from_float(model->coefficients[i]).text);
    html_add(page, "</table></div></details>");
}

void card_add(GString *page, const Portrait *portrait, const char *colour)
{
    const Model *model = portrait->model;
    const Row *row = model->recipe.row;
    html_add(page, "<article id='%s' style='--family:%s'><header><h3>%s <span>%s</span></h3>",
             model->name, colour, row->name, model->recipe.family);
    add_figures(page, model);
    html_add(page, "</header>\n");
    if (portrait->misses)
        html_add(page, "<p class='miss'>Misses its limits: %s.</p>", portrait->misses);
    if (row->is_puff) {
        add_fades(page, portrait);
    } else {
        add_study(page, row, &portrait->typical, "A typical pose");
        add_study(page, row, &portrait->worst, "Its worst pose");
    }
    add_formula(page, model);
    html_add(page, "</article>\n");
}
