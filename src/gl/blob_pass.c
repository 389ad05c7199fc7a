#include "gl/blob_pass.h"

#include "base/text.h"
#include "emit/blobs.h"
#include "emit/shaders.h"
#include "gl/draw.h"
#include "runtime/canvas.h"

typedef struct {
    BlobCaster caster;
    BlobReceiver receiver;
} PairRecord;

enum { BLOB_ROWS = FLOATS_IN(Blob) / 4, PAIR_ROWS = FLOATS_IN(PairRecord) / 4 };

static const char no_pixels[] = "#version 300 es\nvoid main() {}\n";

// These two stand in for a game's opaque pass: they copy in its colour and its depth.
static const char backdrop_vertex[] =
    "#version 300 es\n"
    "void main()\n"
    "{\n"
    "    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);\n"
    "}\n";
static const char backdrop_fragment[] =
    "#version 300 es\n"
    "uniform highp sampler2D backdrop;\n"
    "out highp vec4 colour;\n"
    "void main()\n"
    "{\n"
    "    colour = texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0);\n"
    "    gl_FragDepth = colour.a;\n"
    "}\n";

static void write_unpacking(Code *code, const Record *record, int first)
{
    code_line(code, 1, "$p_%s %s;", record->type, record->name);
    for (int i = 0; i < record->size; i++)
        code_line(code, 1, "%s.%s = pair_%d.%c;", record->name, record_member(record, i),
                  (first + i) / 4, "xyzw"[i % 4]);
}

// A vertex shader with a pair for each instance, and one of its blobs for each vertex.
static char *setup_shader(const Family *family)
{
    g_autoptr(Code) code = code_new(&dialects[TARGET_GLSL], "aofit");
    code_add(code, "#version 300 es\n");
    emit_blob_steps(code, PART_SETUP);
    emit_blob_family(code, family, PART_SETUP);
    for (int i = 0; i < PAIR_ROWS; i++)
        code_line(code, 0, "layout(location = %d) in vec4 pair_%d;", i, i);
    for (int i = 0; i < BLOB_ROWS; i++)
        code_line(code, 0, "out vec4 blob_%d;", i);
    code_add(code, "uniform float cutoff;\nvoid main()\n{\n");
    write_unpacking(code, &caster_record, FLOAT_AT(PairRecord, caster));
    write_unpacking(code, &receiver_record, FLOAT_AT(PairRecord, receiver));
    code_line(code, 1, "$p_blob blob = $p_%s_place(caster, receiver, cutoff, gl_VertexID);",
              family->name);
    for (int i = 0; i < blob_record.size; i++)
        code_line(code, 1, "blob_%d.%c = blob.%s;", i / 4, "xyzw"[i % 4],
                  record_member(&blob_record, i));
    code_add(code, "}\n");
    return g_strdup(code->text->str);
}

GlBlobCode gl_blob_code(const Family *family, bool half)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    emit_family_shaders(&dialects[TARGET_GLSL], family, "aofit", files);
    g_autofree char *vertex = g_strdup_printf("aofit_draw_%s.vert", family->name);
    g_autofree char *fragment = g_strdup_printf("aofit_draw_%s.frag", family->name);
    return (GlBlobCode){setup_shader(family), gl_shader_text(files, vertex, half),
                        gl_shader_text(files, fragment, half), GL_DST_COLOR,
                        GL_ONE_MINUS_SRC_ALPHA};
}

void gl_blob_code_clear(GlBlobCode *code)
{
    g_free(code->setup);
    g_free(code->vertex);
    g_free(code->fragment);
}

static void capture_blobs(GLuint program)
{
    const char *names[BLOB_ROWS];
    for (int i = 0; i < BLOB_ROWS; i++) {
        g_autofree char *name = g_strdup_printf("blob_%d", i);
        names[i] = text_intern(name);
    }
    glTransformFeedbackVaryings(program, BLOB_ROWS, names, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
}

bool gl_blob_pass_init(GlBlobPass *pass, const GlBlobCode *code, GError **error)
{
    *pass = (GlBlobPass){.blend_source = code->blend_source, .blend_frame = code->blend_frame};
    pass->setup = gl_program_new(code->setup, no_pixels, error);
    if (!pass->setup)
        return false;
    pass->backdrop = gl_program_new(backdrop_vertex, backdrop_fragment, error);
    if (!pass->backdrop)
        return false;
    pass->draw = gl_program_new(code->vertex, code->fragment, error);
    if (!pass->draw)
        return false;
    capture_blobs(pass->setup);
    return gl_check(error);
}

GArray *gl_blob_setup(const GlBlobPass *pass, const Scene *scene, const GArray *pairs,
                      double cutoff, Vec3 origin)
{
    GArray *blobs = g_array_new(FALSE, FALSE, sizeof(Blob));
    if (pairs->len == 0)
        return blobs;
    g_autofree PairRecord *records = g_new(PairRecord, pairs->len);
    for (guint i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        BlobSource source = pairs_source(scene, pair.source);
        records[i] = (PairRecord){pairs_caster_record(&source, origin),
                                  pairs_receiver_record(&scene->receivers[pair.receiver], origin)};
    }
    size_t count = (size_t)pairs->len * FAMILY_MAX_PLACEMENTS;
    GLuint results = gl_buffer_new(GL_TRANSFORM_FEEDBACK_BUFFER, NULL, count * sizeof(Blob));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, results);
    glUseProgram(pass->setup);
    glUniform1f(glGetUniformLocation(pass->setup, "cutoff"), cutoff);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    gl_draw_instances(GL_POINTS, FAMILY_MAX_PLACEMENTS, records, PAIR_ROWS, (int)pairs->len);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);

    const Blob *all = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                                       (GLsizeiptr)(count * sizeof(Blob)), GL_MAP_READ_BIT);
    for (size_t i = 0; all && i < count; i++)
        if (all[i].share > 0)
            g_array_append_vals(blobs, &all[i], 1);
    glDeleteBuffers(1, &results);
    return blobs;
}

// How the view is drawn. The world is moved so that the camera is at its origin.
typedef struct {
    Camera camera;
    double projection[16];
} Lens;

// A map is what an orthographic camera above the receiver sees.
static Camera camera_of(const View *view)
{
    if (view->receiver == VIEW_CAMERA)
        return view->scene->camera;
    const Receiver *r = &view->scene->receivers[view->receiver];
    Frame frame = {r->frame.origin, r->frame.x, vec3_scale(r->frame.z, -1), r->frame.y};
    return (Camera){frame, .orthographic = true, 2 / r->size_x, 2 / r->size_z};
}

static Lens lens_of(const View *view, const Image *depth)
{
    double near = INFINITY, far = 0;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            if (view_receiver(view, x, y) >= 0) {
                near = MIN(near, *image_pixel(depth, x, y) / 2);
                far = MAX(far, *image_pixel(depth, x, y) * 2);
            }
        }
    }
    Lens lens = {.camera = camera_of(view)};
    if (view->receiver != VIEW_CAMERA) {
        far = 1 / fmin(lens.camera.scale_x, lens.camera.scale_y);
        near = -far;
    }
    camera_projection_matrix(&lens.camera, (double)view->width / view->height, near, far,
                             lens.projection);
    return lens;
}

static float window_depth(const Lens *lens, double depth)
{
    const double *m = lens->projection;
    double clip = (m[14] - m[10] * depth) / (m[15] - m[11] * depth);
    return isinf(depth) ? 1 : CLAMP(0.5 + 0.5 * clip, 0, 1);
}

// Sets the matrix and the front face. Rows are flipped, so that an image's top one comes first.
static GLuint use_lens(const Lens *lens)
{
    Camera centred = lens->camera;
    centred.frame.origin = vec3(0, 0, 0);
    double view[16];
    camera_view_matrix(&centred, view);
    float matrix[16];
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += lens->projection[4 * k + i % 4] * view[i / 4 * 4 + k];
        matrix[i] = i % 4 == 1 ? -sum : sum;
    }
    const Frame *f = &centred.frame;
    glFrontFace(vec3_dot(vec3_cross(f->x, f->y), f->z) > 0 ? GL_CW : GL_CCW);
    GLuint buffer = gl_buffer_new(GL_UNIFORM_BUFFER, matrix, sizeof matrix);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    return buffer;
}

// `pixels` is room for a frame of RGBA.
static void draw_backdrop(const GlBlobPass *pass, const Lens *lens, const Image *image,
                          const Image *depth, Image *pixels)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            for (int c = 0; c < 3; c++)
                image_pixel(pixels, x, y)[c] = image_pixel(image, x, y)[c % image_colours(image)];
            image_pixel(pixels, x, y)[3] = window_depth(lens, *image_pixel(depth, x, y));
        }
    }
    GLuint texture = gl_texture_new(pixels);
    glUseProgram(pass->backdrop);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteTextures(1, &texture);
}

// Just enough for a quad and its receiver, whose corners each snap to the grid of subpixels.
static void use_depth_bias(void)
{
    GLint bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &bits);
    glPolygonOffset(-ldexpf(4, -bits), -8);
}

static void draw_blobs(const GlBlobPass *pass, const Lens *lens, const GArray *blobs, bool is_map)
{
    GLuint camera = use_lens(lens);
    glUseProgram(pass->draw);
    glDepthFunc(is_map ? GL_ALWAYS : GL_LEQUAL);
    glDepthMask(GL_FALSE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    use_depth_bias();
    glEnable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(pass->blend_source, pass->blend_frame, GL_ZERO, GL_ONE);
    gl_draw_instances(GL_TRIANGLE_STRIP, 4, blobs->data, BLOB_ROWS, (int)blobs->len);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDeleteBuffers(1, &camera);
}

bool gl_blob_draw(const GlBlobPass *pass, const View *view, const GArray *pairs, double cutoff,
                  Image *image, GError **error)
{
    g_autoptr(Image) depth = canvas_depth(view);
    Lens lens = lens_of(view, depth);
    if (!isfinite(lens.projection[10]))
        return true; // no receiver is in view
    if (!gl_frame_new(view->width, view->height, error)) {
        gl_frame_delete();
        return false;
    }
    g_autoptr(GArray) blobs =
        gl_blob_setup(pass, view->scene, pairs, cutoff, lens.camera.frame.origin);
    g_autoptr(Image) pixels = image_new(view->width, view->height, 4);
    draw_backdrop(pass, &lens, image, depth, pixels);
    draw_blobs(pass, &lens, blobs, view->receiver != VIEW_CAMERA);
    glReadPixels(0, 0, view->width, view->height, GL_RGBA, GL_FLOAT, pixels->samples);
    gl_frame_delete();
    for (int y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++)
            for (int c = 0; image_shows(image, x, y) && c < image_colours(image); c++)
                image_pixel(image, x, y)[c] = image_pixel(pixels, x, y)[c];
    return gl_check(error);
}
