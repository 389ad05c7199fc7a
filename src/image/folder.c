#include "image/folder.h"

#include <string.h>

#include "image/file.h"

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Hidden files are passed over, and links to folders, which may loop.
static bool list_images(const char *top, const char *inner, GPtrArray *names, GError **error)
{
    g_autofree char *path = g_build_filename(top, inner, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        if (entry[0] == '.')
            continue;
        g_autofree char *name = g_build_filename(inner, entry, NULL);
        g_autofree char *whole = g_build_filename(top, name, NULL);
        if (!g_file_test(whole, G_FILE_TEST_IS_DIR)) {
            if (image_is_named(name))
                g_ptr_array_add(names, g_steal_pointer(&name));
        } else if (!g_file_test(whole, G_FILE_TEST_IS_SYMLINK) &&
                   !list_images(top, name, names, error)) {
            return false;
        }
    }
    return true;
}

static char *stem(const char *name)
{
    return g_strndup(name, (size_t)(strrchr(name, '.') - name));
}

// Moves the names that have equal keys out of `a` and `b`, into `pairs`.
static void take_pairs(GPtrArray *a, GPtrArray *b, char *(*key_of)(const char *), GArray *pairs)
{
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < b->len; i++)
        if (b->pdata[i])
            g_hash_table_insert(waiting, key_of(b->pdata[i]), &b->pdata[i]);
    for (guint i = 0; i < a->len; i++) {
        g_autofree char *key = a->pdata[i] ? key_of(a->pdata[i]) : NULL;
        gpointer *partner = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (partner && *partner) {
            ImagePair pair = {g_steal_pointer(&a->pdata[i]), g_steal_pointer(partner)};
            g_array_append_val(pairs, pair);
        }
    }
}

static int by_pair_name(gconstpointer first, gconstpointer second)
{
    const ImagePair *p = first, *q = second;
    return strcmp(p->a ? p->a : p->b, q->a ? q->a : q->b);
}

static void pair_clear(gpointer data)
{
    ImagePair *pair = data;
    g_free(pair->a);
    g_free(pair->b);
}

GArray *folder_pair_images(const char *a, const char *b, GError **error)
{
    g_autoptr(GPtrArray) in_a = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) in_b = g_ptr_array_new_with_free_func(g_free);
    if (!list_images(a, "", in_a, error) || !list_images(b, "", in_b, error))
        return NULL;
    g_ptr_array_sort(in_a, by_name);
    g_ptr_array_sort(in_b, by_name);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(ImagePair));
    g_array_set_clear_func(pairs, pair_clear);
    take_pairs(in_a, in_b, g_strdup, pairs);
    take_pairs(in_a, in_b, stem, pairs);
    for (guint i = 0; i < in_a->len; i++)
        if (in_a->pdata[i])
            g_array_append_vals(pairs, &(ImagePair){.a = g_steal_pointer(&in_a->pdata[i])}, 1);
    for (guint i = 0; i < in_b->len; i++)
        if (in_b->pdata[i])
            g_array_append_vals(pairs, &(ImagePair){.b = g_steal_pointer(&in_b->pdata[i])}, 1);
    g_array_sort(pairs, by_pair_name);
    return pairs;
}
