#include "trace/cover.h"

enum {
    BINS = 16,
    MOST_ITEMS = 16384, // a larger mesh has its triangles merged, by the cell of a grid
    GRID_SIDE = 64,
};

// Items from `first` up to `end`, and their best division in two.
typedef struct {
    int first, end;
    Bounds bounds;
    int axis, bin; // items in lower bins go to the first part
    double gain;
} Part;

static Bounds nothing(void)
{
    return (Bounds){vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
}

static Bounds joined(Bounds a, Bounds b)
{
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static double surface(Bounds bounds)
{
    Vec3 size = vec3_sub(bounds.high, bounds.low);
    return size.x < 0 ? 0 : size.x * size.y + size.y * size.z + size.z * size.x;
}

static double component(Vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// Which of `count` slices of `whole` holds the middle of `item`.
static int slice_of(const Bounds *item, const Bounds *whole, int axis, int count)
{
    double low = component(whole->low, axis), size = component(whole->high, axis) - low;
    double middle = (component(item->low, axis) + component(item->high, axis)) / 2;
    return size > 0 ? MIN((int)((middle - low) / size * count), count - 1) : 0;
}

static Bounds triangle_bounds(const Mesh *mesh, uint32_t triangle)
{
    Bounds bounds = nothing();
    for (int i = 0; i < 3; i++) {
        Vec3 p = mesh_vertex(mesh, mesh->triangles[triangle][i]);
        bounds = joined(bounds, (Bounds){p, p});
    }
    return bounds;
}

static GArray *items_of(const Mesh *mesh)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(Bounds));
    bool merge = mesh->triangle_count > MOST_ITEMS;
    g_autofree guint *cells = merge ? g_new0(guint, GRID_SIDE * GRID_SIDE * GRID_SIDE) : NULL;
    Bounds whole = {mesh->low, mesh->high};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Bounds bounds = triangle_bounds(mesh, i);
        int cell = 0;
        for (int axis = 0; merge && axis < 3; axis++)
            cell = cell * GRID_SIDE + slice_of(&bounds, &whole, axis, GRID_SIDE);
        if (merge && cells[cell]) {
            Bounds *item = &g_array_index(items, Bounds, cells[cell] - 1);
            *item = joined(*item, bounds);
            continue;
        }
        g_array_append_val(items, bounds);
        if (merge)
            cells[cell] = items->len;
    }
    return items;
}

// A division is worth the room that it takes away. Surface to the power 1.5 stands for volume, so
// that flat boxes count too.
static void try_axis(Part *part, const Bounds *items, int axis)
{
    Bounds bins[BINS], after[BINS + 1];
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = nothing();
    for (int i = part->first; i < part->end; i++) {
        int bin = slice_of(&items[i], &part->bounds, axis, BINS);
        bins[bin] = joined(bins[bin], items[i]);
    }
    after[BINS] = nothing();
    for (int bin = BINS - 1; bin >= 0; bin--)
        after[bin] = joined(after[bin + 1], bins[bin]);
    Bounds before = nothing();
    for (int bin = 1; bin < BINS; bin++) {
        before = joined(before, bins[bin - 1]);
        double gain = pow(surface(part->bounds), 1.5) - pow(surface(before), 1.5) -
                      pow(surface(after[bin]), 1.5);
        if (gain > part->gain) {
            part->gain = gain;
            part->axis = axis;
            part->bin = bin;
        }
    }
}

static Part part_new(const Bounds *items, int first, int end)
{
    Part part = {first, end, nothing(), 0, 0, 0};
    for (int i = first; i < end; i++)
        part.bounds = joined(part.bounds, items[i]);
    for (int axis = 0; axis < 3; axis++)
        try_axis(&part, items, axis);
    return part;
}

// Moves the items of the first part to the front, and returns where they end.
static int divide(const Part *part, Bounds *items)
{
    int middle = part->first;
    for (int i = part->first; i < part->end; i++) {
        if (slice_of(&items[i], &part->bounds, part->axis, BINS) < part->bin) {
            Bounds item = items[i];
            items[i] = items[middle];
            items[middle++] = item;
        }
    }
    return middle;
}

GArray *cover_mesh(const Mesh *mesh, int most)
{
    g_autoptr(GArray) item_array = items_of(mesh);
    Bounds *items = (Bounds *)item_array->data;
    g_autofree Part *parts = g_new(Part, most);
    parts[0] = part_new(items, 0, (int)item_array->len);
    int count = 1;
    for (; count < most; count++) {
        Part *best = parts;
        for (Part *part = parts; part < parts + count; part++)
            best = part->gain > best->gain ? part : best;
        if (best->gain == 0)
            break;
        int middle = divide(best, items);
        parts[count] = part_new(items, middle, best->end);
        *best = part_new(items, best->first, middle);
    }
    GArray *cover = g_array_new(FALSE, FALSE, sizeof(Bounds));
    for (int i = 0; i < count; i++)
        g_array_append_val(cover, parts[i].bounds);
    return cover;
}
