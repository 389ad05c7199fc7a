// Any text is either refused with a message, or is a table of usable points.
#include "scene/points.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!g_utf8_validate_len((const char *)data, size, NULL))
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size);
    Scene scene = {.casters = &(Caster){.name = "ball"}, .caster_count = 1};
    g_autoptr(GError) error = NULL;
    g_autoptr(PointTable) table = point_table_parse("points.csv", text, &scene, &error);
    g_assert(table ? !error : error->code == ERROR_INPUT);
    for (size_t i = 0; table && i < table->count; i++)
        g_assert(fabs(vec3_length(table->points[i].normal) - 1) < 1e-9);
    return 0;
}
