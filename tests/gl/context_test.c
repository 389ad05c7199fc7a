#include "gl/context.h"
#include "support/support.h"

static const char cover[] = "#version 300 es\n"
                            "void main() {\n"
                            "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                            "    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);\n"
                            "}\n";

TEST(draws_floats_beyond_one)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GlContext) context = gl_context_new(&error);
    assert_no_error(error);
    assert_non_null(context);
    assert_true(gl_frame_new(2, 2, &error));
    glUseProgram(gl_program_new(
        cover, "#version 300 es\nout highp vec4 c; void main() { c = vec4(1234.5); }", &error));
    assert_no_error(error);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    float pixel[4];
    glReadPixels(1, 1, 1, 1, GL_RGBA, GL_FLOAT, pixel);
    assert_true(gl_check(&error));
    assert_near(pixel[0], 1234.5, 0);
}

TEST(a_bad_shader_gives_the_log)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GlContext) context = gl_context_new(&error);
    assert_no_error(error);
    assert_non_null(context);
    assert_int_equal(gl_program_new(cover, "#version 300 es\nvoid main() { oops; }", &error), 0);
    assert_contains(error->message, "oops");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_floats_beyond_one),
        cmocka_unit_test(a_bad_shader_gives_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
