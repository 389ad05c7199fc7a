#include "image/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "image/codec.h"

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

bool image_is_named(const char *path)
{
    static const char *const extensions[] = {"exr",  "png", "tga", "hdr",  "tif",
                                             "tiff", "bmp", "jpg", "jpeg", "dds"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (has_extension(path, extensions[i]))
            return true;
    return false;
}

static bool check_size(const char *path, int width, int height, GError **error)
{
    if (MIN(width, height) >= 1 && MAX(width, height) <= IMAGE_MAX_SIDE)
        return true;
    return fail_input(error, "%s: %dx%d pixels; each side must be from 1 to %d", path, width,
                      height, IMAGE_MAX_SIDE);
}

// An exact name wins over one in another case, and that over a number.
static int find_channel(const CodecFile *file, const char *name)
{
    int exact = text_index(name, file->names);
    if (exact >= 0)
        return exact;
    for (int i = 0; i < file->channels; i++)
        if (g_ascii_strcasecmp(name, file->names[i]) == 0)
            return i;
    guint64 number;
    return g_ascii_string_to_unsigned(name, 10, 0, file->channels - 1, &number, NULL) ? (int)number
                                                                                      : -1;
}

// The file's channels that make up an Image: grey or RGB, then any alpha.
typedef struct {
    int channels[4];
    int colours, count;
} Picks;

static bool pick_channels(const char *path, const CodecFile *file, const char *channel,
                          Picks *picks, GError **error)
{
    *picks = (Picks){{find_channel(file, "R"), find_channel(file, "G"), find_channel(file, "B")},
                     .colours = 3};
    if (channel || MIN(MIN(picks->channels[0], picks->channels[1]), picks->channels[2]) < 0) {
        int first = file->alpha == 0 && file->channels > 1 ? 1 : 0;
        *picks = (Picks){{channel ? find_channel(file, channel) : first}, .colours = 1};
    }
    if (picks->channels[0] < 0) {
        g_autofree char *list = g_strjoinv(", ", (char **)file->names);
        return fail_input(error, "%s: no channel \"%s\"; it has %s", path, channel, list);
    }
    picks->count = picks->colours;
    if (file->alpha >= 0 && file->alpha != picks->channels[0])
        picks->channels[picks->count++] = file->alpha;
    return true;
}

static ImageSource describe(const CodecFile *file, const Picks *picks)
{
    ImageSource source = {.channels = file->channels, .data = file->data};
    g_strlcpy(source.format, file->format, sizeof source.format);
    g_strlcpy(source.type, file->type, sizeof source.type);
    for (int i = 0; i < picks->colours; i++) {
        g_strlcat(source.colour, i ? ", " : "", sizeof source.colour);
        g_strlcat(source.colour, file->names[picks->channels[i]], sizeof source.colour);
    }
    return source;
}

static Image *read_pixels(const Codec *codec, const char *path, CodecFile *file,
                          const char *channel, ImageSource *source, GError **error)
{
    if (!file->flat || file->channels < 1) {
        fail_input(error, "%s: not a flat image; deep images and volumes can't be read", path);
        return NULL;
    }
    Picks picks;
    if (!check_size(path, file->width, file->height, error) ||
        !check_size(path, file->data.width, file->data.height, error) ||
        !pick_channels(path, file, channel, &picks, error))
        return NULL;

    g_autoptr(Image) image = image_new(file->width, file->height, picks.count);
    g_autofree char *cause = NULL;
    if (!codec->read(file, picks.channels, image, &cause)) {
        fail_input(error, "%s: truncated or damaged: %s", path, cause);
        return NULL;
    }
    if (source)
        *source = describe(file, &picks);
    return g_steal_pointer(&image);
}

Image *image_read(const char *path, const char *channel, ImageSource *source, GError **error)
{
    if (access(path, R_OK) != 0) {
        fail_input(error, "%s: cannot read: %s", path, g_strerror(errno));
        return NULL;
    }
    const Codec *codec = codec_load(error);
    if (!codec)
        return NULL;
    g_autofree char *cause = NULL;
    CodecFile *file = codec->open(path, &cause);
    if (!file) {
        fail_input(error, "%s: truncated, or not an image: %s", path, cause);
        return NULL;
    }
    Image *image = read_pixels(codec, path, file, channel, source, error);
    codec->close(file);
    return image;
}

bool image_check_output(const char *path, GError **error)
{
    if (has_extension(path, "exr") || has_extension(path, "png"))
        return true;
    return fail_input(error, "%s: the name of an image to write must end in .exr or .png", path);
}

static bool write_as(const Image *image, const char *path, CodecFormat format, GError **error)
{
    const Codec *codec = image_check_output(path, error) ? codec_load(error) : NULL;
    if (!codec)
        return false;
    g_autofree char *cause = NULL;
    g_autoptr(GBytes) bytes = codec->encode(image, format, &cause);
    if (!bytes)
        return fail_input(error, "%s: cannot write: %s", path, cause);
    return file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

bool image_write(const Image *image, const char *path, GError **error)
{
    return write_as(image, path, has_extension(path, "png") ? CODEC_PNG_LINEAR : CODEC_EXR, error);
}

bool image_write_colour(const Image *image, const char *path, GError **error)
{
    if (!has_extension(path, "png"))
        return image_write(image, path, error);
    g_autoptr(Image) encoded = image_new(image->width, image->height, image->channels);
    size_t count = (size_t)image->width * image->height * image->channels;
    for (size_t i = 0; i < count; i++) {
        bool alpha = image_has_alpha(image) && (i + 1) % image->channels == 0;
        encoded->samples[i] = alpha ? image->samples[i] : srgb_from_linear(image->samples[i]);
    }
    return write_as(encoded, path, CODEC_PNG_SRGB, error);
}

// A failure shows when the module is first needed.
static gpointer load_codec(gpointer unused G_GNUC_UNUSED)
{
    return (gpointer)codec_load(NULL);
}

GThread *image_preload(void)
{
    // No thread can start while a library loads, so OpenMP's start first.
#pragma omp parallel
    g_thread_yield();
    return g_thread_new("image module", load_codec, NULL);
}
