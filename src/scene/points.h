// Tables of points, as docs/scenes.md describes them.
#pragma once

#include "scene/scene.h"

enum { POINTS_MAX_FILE_MIB = 1024 };

// The header and the rows are the input's own, as comma-separated values with decimal points.
typedef struct {
    size_t count;
    ScenePoint *points;
    const char *header;
    const char **rows;
    GStringChunk *text; // holds them
} PointTable;

// The `caster` column names casters of `scene`.
PointTable *point_table_read(const char *path, const Scene *scene, GError **error);
PointTable *point_table_parse(const char *path, const char *text, const Scene *scene,
                              GError **error);

void point_table_free(PointTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointTable, point_table_free)
