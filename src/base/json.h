// Strict reading of JSON files, and stable writing.
//
// A reader keeps its first error, and after it every getter returns a harmless value. So code reads
// a whole object straight through and asks json_check once. Errors name the file and the path to
// the value: `room.json: casters[3].radius: expected a number above 0, found -1`.
#pragma once

#include <cJSON.h>

#include "base/error.h"
#include "base/vec.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

typedef struct {
    char *path;
    cJSON *root;   // an object, or NULL if the file didn't parse
    GError *error; // the first failure
} JsonReader;

// Neither returns NULL: a failure waits in the reader. `path` names the text in messages.
JsonReader *json_open(const char *path, size_t max_bytes);
JsonReader *json_parse(const char *path, const char *text);
void json_close(JsonReader *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonReader, json_close)

// Whether all went well so far. If not, `error` gets a copy of the first failure.
bool json_check(const JsonReader *json, GError **error);

// Records a failure at `value`, unless there is one already.
void json_fail(JsonReader *json, const cJSON *value, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Fails unless `object` is an object whose keys are in the NULL-terminated `known`, once each.
// An absent (NULL) object passes.
void json_allow_keys(JsonReader *json, const cJSON *object, const char *const *known);

// The file's "version", which is 1 if absent. Fails if it is above `newest`.
int json_version(JsonReader *json, int newest);

// The value of a key, or NULL. json_require also fails if it is absent.
const cJSON *json_get(const cJSON *object, const char *key);
const cJSON *json_require(JsonReader *json, const cJSON *object, const char *key);

// The numbers that a value may take.
typedef struct {
    double min, max;
    bool above_min; // `min` itself is refused
    bool whole;
} JsonRange;

// Getters. Each takes a value from json_get or json_require, and gives `fallback` for NULL.
double json_number(JsonReader *json, const cJSON *value, JsonRange range, double fallback);
bool json_bool(JsonReader *json, const cJSON *value, bool fallback);
const char *json_string(JsonReader *json, const cJSON *value, const char *fallback);
Vec3 json_vec3(JsonReader *json, const cJSON *value, JsonRange range, Vec3 fallback);
// A string that is one of the NULL-terminated `names`, as its index.
int json_choice(JsonReader *json, const cJSON *value, const char *const *names, int fallback);
// An array of exactly `count` numbers. `numbers` stays as it was for NULL.
void json_numbers(JsonReader *json, const cJSON *value, JsonRange range, int count,
                  double *numbers);
// The first element of an array or member of an object, or NULL; the rest follow by `next`.
const cJSON *json_elements(JsonReader *json, const cJSON *value);
const cJSON *json_members(JsonReader *json, const cJSON *value);

// A number that prints as the shortest text of this float, or null if it isn't finite.
cJSON *json_new_float(float value);
void json_add_float(cJSON *object, const char *key, float value);

// `root` as indented text that ends in a newline. The caller frees it.
char *json_print(const cJSON *root);
