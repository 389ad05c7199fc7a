#include "cli/view_options.h"

#include "cli/console.h"
#include "image/image.h"

enum { CAMERA_SIDE = 960 };

void view_options_init(ViewOptions *options)
{
    *options = (ViewOptions){
        .table =
            {
                {"output", 'o', "IMAGE",
                 "An .exr or .png file; for many scenes, a folder or a name with {name}",
                 .text = &options->output},
                {"receiver", 0, "NAME", "Draw this receiver's map instead of the camera's view",
                 .text = &options->receiver},
                {"size", 0, "WxH", "In pixels (default: 960x540, or 512 along a map's longer side)",
                 .size = &options->size, .min = 1, .max = IMAGE_MAX_SIDE},
            },
    };
}

static OptionSize default_size(const Scene *scene, int receiver)
{
    const Camera *camera = &scene->camera;
    double side = CAMERA_SIDE,
           aspect = camera->scale_x ? camera->scale_y / camera->scale_x : 16 / 9.0;
    if (receiver != VIEW_CAMERA) {
        side = VIEW_MAP_SIDE;
        aspect = scene->receivers[receiver].size_x / scene->receivers[receiver].size_z;
    }
    return (OptionSize){(int)fmax(round(side * fmin(aspect, 1)), 1),
                        (int)fmax(round(side / fmax(aspect, 1)), 1)};
}

static void warn_if_blank(const View *view, bool all, const char *path)
{
    bool any_caster = false;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            ViewPoint point = view_point(view, x, y);
            any_caster |= point.caster >= 0;
            if (point.receiver >= 0 || (all && any_caster))
                return;
        }
    }
    console_note("aofit: %s: warning: the image shows %s; check the camera, and that it faces the "
                 "front of a receiver",
                 path, any_caster ? "no receiver, only casters" : "nothing");
}

View *view_options_apply(const ViewOptions *options, const Scene *scene, const char *path,
                         GError **error)
{
    int receiver =
        options->receiver ? scene_find_receiver(scene, options->receiver, error) : VIEW_CAMERA;
    if (options->receiver && receiver < 0) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    OptionSize size = options->size.width ? options->size : default_size(scene, receiver);
    View *view = view_new(scene, receiver, size.width, size.height);
    warn_if_blank(view, options->all, path);
    return view;
}
