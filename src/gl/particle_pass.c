#include "gl/particle_pass.h"

#include "emit/particles.h"
#include "gl/draw.h"
#include "runtime/canvas.h"
#include "runtime/particles.h"

// The shaders' uniform block.
typedef struct {
    float view[16], projection[16];
    float terms[4];
    float near_plane, near_span, forward, padding;
} CameraBlock;

GlParticleCode gl_particle_code(const Fade *fade, bool half)
{
    Model *models[DENSITY_COUNT];
    ModelSet set = {models, 0};
    for (int i = 0; i < DENSITY_COUNT; i++)
        if (fade->models[i])
            models[set.count++] = (Model *)fade->models[i];
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    emit_particle_shaders(&dialects[TARGET_GLSL], &set, "aofit", files);
    return (GlParticleCode){gl_shader_text(files, "aofit_sprites.vert", half),
                            gl_shader_text(files, "aofit_sprites.frag", half), GL_ONE,
                            GL_ONE_MINUS_SRC_ALPHA};
}

void gl_particle_code_clear(GlParticleCode *code)
{
    g_free(code->vertex);
    g_free(code->fragment);
}

// A plane behind every particle.
static double far_plane(const Scene *scene)
{
    double far = 0;
    for (int i = 0; i < scene->particle_count; i++) {
        const Particle *particle = &scene->particles[i];
        far = fmax(far, vec3_length(vec3_sub(particle->position, scene->camera.frame.origin)) +
                            particle->radius);
    }
    return 4 * far;
}

// The world is moved so that the camera is at its origin, and rows are flipped, so that an image's
// top one comes first. The depth texture has reversed Z.
static CameraBlock camera_block(const View *view, double near, double far)
{
    Camera centred = view->scene->camera;
    centred.frame.origin = vec3(0, 0, 0);
    double to_view[16], to_clip[16];
    camera_view_matrix(&centred, to_view);
    camera_projection_matrix(&centred, (double)view->width / view->height, near, far, to_clip);
    CameraBlock block = {.near_plane = near, .near_span = SPRITE_NEAR_SPAN, .forward = -1};
    for (int i = 0; i < 16; i++) {
        block.view[i] = to_view[i];
        block.projection[i] = i % 4 == 1 ? -to_clip[i] : to_clip[i];
    }
    const float planes[] = {near, centred.orthographic ? far : 0, centred.orthographic, 1};
    graph_evaluate(sprite_graph(DEPTH_FROM_PLANES), NULL, planes, block.terms);
    return block;
}

// What the game's opaque pass would have left in its depth buffer.
static GLuint depth_texture(const View *view, double near, double far)
{
    g_autoptr(Image) depth = canvas_depth(view);
    for (size_t i = 0; i < (size_t)view->width * view->height; i++) {
        double d = depth->samples[i];
        double stored = view->scene->camera.orthographic ? (far - d) / (far - near) : near / d;
        depth->samples[i] = CLAMP(stored, 0, 1);
    }
    return gl_texture_new(depth);
}

static SpriteInstance *instances_of(const Scene *scene)
{
    g_autofree const Particle **order = scene_particles_in_order(scene);
    SpriteInstance *instances = g_new(SpriteInstance, scene->particle_count);
    for (int i = 0; i < scene->particle_count; i++) {
        Vec3 p = vec3_sub(order[i]->position, scene->camera.frame.origin), c = order[i]->colour;
        instances[i] = (SpriteInstance){{p.x, p.y, p.z},
                                        order[i]->radius,
                                        {c.x, c.y, c.z},
                                        order[i]->optical_depth,
                                        .density = order[i]->density};
    }
    return instances;
}

static void draw_sprites(const GlParticleCode *code, const View *view)
{
    double near = particles_near_plane(view->scene), far = far_plane(view->scene);
    CameraBlock block = camera_block(view, near, far);
    GLuint camera = gl_buffer_new(GL_UNIFORM_BUFFER, &block, sizeof block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, camera);
    GLuint depth = depth_texture(view, near, far);
    g_autofree SpriteInstance *instances = instances_of(view->scene);
    glEnable(GL_BLEND);
    glBlendFunc(code->blend_source, code->blend_frame);
    gl_draw_instances(GL_TRIANGLE_STRIP, 4, instances, sizeof *instances / sizeof(float[4]),
                      view->scene->particle_count);
    glDisable(GL_BLEND);
    glDeleteTextures(1, &depth);
    glDeleteBuffers(1, &camera);
}

// The sprites go into a clear frame, which is then laid over the image: premultiplied blending
// gives the same either way.
bool gl_particle_draw(const GlParticleCode *code, const View *view, Image *image, GError **error)
{
    GLuint program = gl_program_new(code->vertex, code->fragment, error);
    if (!program)
        return false;
    g_autoptr(Image) layer = image_new(view->width, view->height, 4);
    bool has_frame = gl_frame_new(view->width, view->height, error);
    if (has_frame) {
        glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
        glUseProgram(program);
        draw_sprites(code, view);
        glReadPixels(0, 0, view->width, view->height, GL_RGBA, GL_FLOAT, layer->samples);
    }
    gl_frame_delete();
    glDeleteProgram(program);
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            const float *over = image_pixel(layer, x, y);
            for (int c = 0; c < 3; c++)
                image_pixel(image, x, y)[c] = over[c] + (1 - over[3]) * image_pixel(image, x, y)[c];
        }
    }
    return has_frame && gl_check(error);
}
