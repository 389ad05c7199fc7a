// The particle pass's CPU reference.
#pragma once

#include "image/image.h"
#include "runtime/sprite.h"
#include "scene/view.h"

// Scenes give no near plane, so the pass puts one this far from the camera.
double particles_near_plane(const Scene *scene);

// Fails if one of the scene's particles has a density that the family lacks.
bool particles_check(const Scene *scene, const Fade *fade, GError **error);

// Blends the scene's sprites, furthest first, over `image`: an RGB frame of the camera's view.
// Models run in `precision`, and the rest in float. The result is the same on any number of
// threads.
void particles_draw(const Fade *fade, Precision precision, const View *view, Image *image);
