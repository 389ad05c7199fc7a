#include "fit/normal.h"

#include <math.h>

#include "base/simd.h"

// The product is summed in tiles that stay in vector registers.
enum { TILE_ROWS = 4, TILE_COLUMNS = 8 };
typedef double TileRow __attribute__((vector_size(TILE_COLUMNS * sizeof(double)), aligned(8)));

// The residual rides along as one more column of J, so one product gives both sums.
struct Normal {
    int unknowns;
    int width;    // unknowns + 1, rounded up to whole tiles
    double *rows; // LANES x width
    double *sums; // width x width; only the tiles on and below the diagonal
};

Normal *normal_new(int unknowns)
{
    int width = (unknowns / TILE_COLUMNS + 1) * TILE_COLUMNS;
    Normal *normal = g_new(Normal, 1);
    *normal = (Normal){unknowns, width, g_new0(double, LANES *width), g_new0(double, width *width)};
    return normal;
}

void normal_free(Normal *normal)
{
    g_free(normal->rows);
    g_free(normal->sums);
    g_free(normal);
}

VECTORISED static void add_product(const double *rows, int count, int width, double *sums)
{
    for (int i = 0; i < width; i += TILE_ROWS) {
        for (int j = 0; j <= i; j += TILE_COLUMNS) {
            TileRow tile[TILE_ROWS] = {{0}};
            for (int lane = 0; lane < count; lane++) {
                const double *row = rows + lane * width;
                for (int k = 0; k < TILE_ROWS; k++)
                    tile[k] += row[i + k] * *(const TileRow *)(row + j);
            }
            for (int k = 0; k < TILE_ROWS; k++)
                *(TileRow *)(sums + (i + k) * width + j) += tile[k];
        }
    }
}

void normal_add(Normal *normal, const Batch *slopes, const double *residuals, int count)
{
    for (int lane = 0; lane < count; lane++) {
        double *row = normal->rows + lane * normal->width;
        for (int k = 0; k < normal->unknowns; k++)
            row[k] = isfinite(slopes[k].lane[lane]) ? slopes[k].lane[lane] : 0;
        row[normal->unknowns] = residuals[lane];
    }
    add_product(normal->rows, count, normal->width, normal->sums);
}

double normal_product(const Normal *normal, int i, int j)
{
    return normal->sums[MAX(i, j) * normal->width + MIN(i, j)];
}

double normal_gradient(const Normal *normal, int i)
{
    return normal_product(normal, normal->unknowns, i);
}
