#include "image/codec.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <cairo.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace
{

struct OpenFile : CodecFile {
    std::unique_ptr<OIIO::ImageInput> input;
    OIIO::ImageSpec spec;
    std::vector<const char *> channel_names;
};

void explain(char **cause, const std::string &message)
{
    *cause = g_strdup(message.substr(0, message.find('\n')).c_str());
}

CodecFile *open_file(const char *path, char **cause)
{
    OIIO::ImageSpec config;
    config["oiio:UnassociatedAlpha"] = 1;
    auto file = std::make_unique<OpenFile>();
    file->input = OIIO::ImageInput::open(path, &config);
    if (!file->input) {
        explain(cause, OIIO::geterror());
        return nullptr;
    }
    const OIIO::ImageSpec &spec = file->spec = file->input->spec();
    for (const std::string &name : spec.channelnames)
        file->channel_names.push_back(name.c_str());
    file->channel_names.push_back(nullptr);

    file->format = file->input->format_name();
    file->type = spec.format.c_str();
    file->width = spec.full_width;
    file->height = spec.full_height;
    file->data = {spec.x - spec.full_x, spec.y - spec.full_y, spec.width, spec.height};
    file->channels = spec.nchannels;
    file->names = file->channel_names.data();
    file->alpha = spec.alpha_channel;
    file->flat = !spec.deep && spec.depth == 1;
    return file.release();
}

// Reads `count` neighbouring channels from `first` into those of `image` from `target`.
bool read_channels(OpenFile &file, int first, int count, Image *image, int target)
{
    ImageRegion data = file.data;
    std::vector<float> samples(size_t(data.width) * data.height * count);
    if (!file.input->read_image(0, 0, first, first + count, OIIO::TypeFloat, samples.data()))
        return false;
    for (int y = std::max(data.y, 0); y < std::min(data.y + data.height, image->height); y++)
        for (int x = std::max(data.x, 0); x < std::min(data.x + data.width, image->width); x++)
            std::copy_n(&samples[(size_t(y - data.y) * data.width + (x - data.x)) * count], count,
                        image_pixel(image, x, y) + target);
    return true;
}

bool read_file(CodecFile *opened, const int *picks, Image *image, char **cause)
{
    OpenFile &file = *static_cast<OpenFile *>(opened);
    for (int start = 0, end = 0; start < image->channels; start = end) {
        while (end < image->channels && picks[end] == picks[start] + end - start)
            end++;
        if (!read_channels(file, picks[start], end - start, image, start) ||
            file.input->has_error()) {
            explain(cause, file.input->geterror());
            return false;
        }
    }
    return true;
}

void close_file(CodecFile *file)
{
    delete static_cast<OpenFile *>(file);
}

OIIO::ImageSpec describe(const Image *image, CodecFormat format)
{
    OIIO::TypeDesc type = format == CODEC_EXR          ? OIIO::TypeFloat
                          : format == CODEC_PNG_LINEAR ? OIIO::TypeUInt16
                                                       : OIIO::TypeUInt8;
    OIIO::ImageSpec spec(image->width, image->height, image->channels, type);
    if (image->channels == 2) {
        spec.channelnames = {"Y", "A"};
        spec.alpha_channel = 1;
    }
    spec["oiio:UnassociatedAlpha"] = 1;
    spec["oiio:ColorSpace"] = format == CODEC_PNG_SRGB ? "sRGB" : "Linear";
    if (format == CODEC_EXR)
        spec["DateTime"] = ""; // or it is given the time of writing
    return spec;
}

GBytes *encode(const Image *image, CodecFormat format, char **cause)
{
    const char *name = format == CODEC_EXR ? "image.exr" : "image.png";
    OIIO::Filesystem::IOVecOutput memory;
    auto output = OIIO::ImageOutput::create(name, &memory);
    if (!output || !output->open(name, describe(image, format)) ||
        !output->write_image(OIIO::TypeFloat, image->samples) || !output->close()) {
        explain(cause, output ? output->geterror() : OIIO::geterror());
        return nullptr;
    }
    return g_bytes_new(memory.buffer().data(), memory.buffer().size());
}

// OpenImageIO can draw text too, but 2.4 garbles whatever isn't ASCII.
int draw_text(Image *image, int left, int baseline, const char *text, int size, const float *colour)
{
    int width = image ? image->width - left : 0, height = 2 * size, ascent = size * 3 / 2;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height);
    cairo_t *pen = cairo_create(surface);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, size);
    cairo_text_extents_t extents;
    cairo_text_extents(pen, text, &extents);
    cairo_move_to(pen, 0, ascent);
    cairo_show_text(pen, text);
    cairo_destroy(pen);
    cairo_surface_flush(surface);

    const unsigned char *coverage = cairo_image_surface_get_data(surface);
    int stride = cairo_image_surface_get_stride(surface), top = baseline - ascent;
    for (int y = std::max(top, 0); image && y < std::min(top + height, image->height); y++) {
        for (int x = 0; x < width; x++) {
            float *rgb = image_pixel(image, left + x, y);
            for (int c = 0; c < 3; c++)
                rgb[c] += (colour[c] - rgb[c]) * coverage[(y - top) * stride + x] / 255;
        }
    }
    cairo_surface_destroy(surface);
    return int(extents.x_advance);
}

} // namespace

const Codec aofit_codec = {open_file, read_file, close_file, encode, draw_text};
