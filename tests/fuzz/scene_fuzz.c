// Any text is either refused with a message, or is a scene that can be viewed and traced.
#include <string.h>

#include "base/file.h"
#include "scene/read.h"
#include "trace/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The files that a scene may refer to.
static void write_parts(void)
{
    file_write_text("parts/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nv 1 1 0\nf 1 2 3\nf 2 4 3\n", NULL);
    file_write_text("parts/b.json",
                    "{\"casters\": [{\"name\": \"m\", \"shape\": \"mesh\", \"file\": \"a.obj\"},"
                    "{\"shape\": \"disc\", \"radius\": 1}]}",
                    NULL);
}

static void draw(const Scene *scene, const Tracer *tracer, int receiver)
{
    g_autoptr(View) view = view_new(scene, receiver, 9, 8);
    TraceStats stats;
    g_autoptr(Image) image = trace_image(
        tracer, &(TraceSettings){.samples = 4, .max_distance = INFINITY}, view, &stats, NULL);
    for (int i = 0; i < 9 * 8 * 2; i++)
        g_assert(image->samples[i] >= 0 && image->samples[i] <= 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool ready;
    if (!ready)
        write_parts();
    ready = true;
    // Without separators or escapes, no path leads out of the folder.
    const char *bytes = (const char *)data;
    if (!g_utf8_validate_len(bytes, size, NULL) || memchr(bytes, '/', size) ||
        memchr(bytes, '\\', size))
        return 0;
    g_autofree char *text = g_strndup(bytes, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scene) scene = scene_parse("parts/scene.json", text, &error);
    g_assert(scene ? !error : error->code == ERROR_INPUT);
    if (!scene)
        return 0;
    g_autoptr(Tracer) tracer = tracer_new_all(scene, NULL);
    draw(scene, tracer, VIEW_CAMERA);
    if (scene->receiver_count > 0)
        draw(scene, tracer, 0);
    return 0;
}
