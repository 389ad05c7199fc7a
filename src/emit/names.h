// A formula's names, made safe. A name comes out the same in every language.
#pragma once

#include <glib.h>

// The names in one scope.
typedef struct Names Names;

// `prefix` starts the generated code's own names, and must outlive the scope.
Names *names_new(const char *prefix);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

// An interned name that is new to the scope: `wanted`, if it can be. One that some language
// reserves gains a last underscore, one that looks like a macro or a type loses its capitals, and
// one already taken gains a number. NULL asks for a temporary: t1, t2 and so on.
const char *names_add(Names *names, const char *wanted);
