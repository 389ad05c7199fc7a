#include "trace/sweep.h"

#include "trace/shadow.h"
#include "trace/sweep_cost.h"

enum {
    BAND_PIXELS = 1 << 20, // a larger receiver is swept in bands of rows, which bounds the memory
    CHECK_ROWS = 32,       // about this many rows of a band are traced twice, to measure the error
    LEAST_RAYS = 64,
    MOST_RAYS = 1 << 30,
    PILOT_SHARE = 8,
};

// Pixels fainter than this have little error, and a wide empty floor would hide that of the rest.
#define FAINT 0.01

typedef struct {
    const Tracer *tracer;
    const TraceSettings *settings;
    const View *view;
    Image *image;
    GHashTable *outlines;
    Progress *progress;
    size_t pixels_done, pixels_to_do; // for `progress`
} Sweep;

// How many of a lattice's rays are blocked at each pixel of a patch.
typedef struct {
    int rays;
    int32_t *blocked;
    size_t row_length;
} Counts;

static void counts_clear(Counts *counts)
{
    g_clear_pointer(&counts->blocked, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, counts_clear)

static double occlusion_at(const Counts *counts, int x, int y)
{
    return (double)counts->blocked[y * counts->row_length + x] / counts->rays;
}

// Adds 1 to `steps` where a run of set bits starts, takes 1 where it ends, and clears the bits.
static void add_steps(int32_t *steps, uint64_t *bits, size_t words)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t word = bits[i];
        for (uint64_t changes = word ^ (word << 1 | carry); changes; changes &= changes - 1) {
            int bit = __builtin_ctzll(changes);
            steps[64 * i + bit] += 2 * (int)(word >> bit & 1) - 1;
        }
        carry = word >> 63;
        bits[i] = 0;
    }
}

// A Fibonacci lattice over the cosine-weighted hemisphere, shifted at random so that it has no
// bias.
static Vec3 lattice_direction(const Frame *frame, int index, int count, double shift, double turn)
{
    double rise = (index + shift) / count, flat = sqrt(1 - rise);
    double azimuth = 2 * M_PI * (turn + index * (sqrt(5) - 1) / 2);
    return frame_direction_to_world(frame,
                                    vec3(flat * cos(azimuth), sqrt(rise), flat * sin(azimuth)));
}

// Counts are whole numbers, so threads may add them up in any order.
static Counts count_blocked(const Sweep *sweep, const Stage *stage, int rays, Random *random)
{
    const Patch *patch = stage->patch;
    size_t words = (size_t)patch->height * patch->row_words, started = 0;
    Counts counts = {rays, g_new0(int32_t, 64 * words), (size_t)64 * patch->row_words};
    double shift = random_between(random, 1e-9, 1), turn = random_between(random, 0, 1);
    size_t pixels = patch->row_stride == 1 ? (size_t)patch->width * patch->height : 0;
    // Each direction follows its neighbour, whose work is still in the cache.
    int stride = lattice_stride(rays), chain = (rays + stride - 1) / stride;
#pragma omp parallel
    {
        g_auto(Shadow) shadow = shadow_new(stage);
        g_autofree int32_t *steps = g_new0(int32_t, 64 * words);
#pragma omp for schedule(dynamic, 8) nowait
        for (int job = 0; job < chain * stride; job++) {
            int i = job % chain * stride + job / chain;
            if (i >= rays)
                continue;
            shadow_cast(&shadow, stage, lattice_direction(&patch->frame, i, rays, shift, turn));
            add_steps(steps, shadow.blocked, words);
            size_t done = pixels * __atomic_add_fetch(&started, 1, __ATOMIC_RELAXED) / rays;
            progress_report(sweep->progress, sweep->pixels_done + done, sweep->pixels_to_do);
        }
        for (size_t i = 1; i < 64 * words; i++)
            steps[i] += steps[i - 1];
#pragma omp critical(count_blocked)
        for (size_t i = 0; i < 64 * words; i++)
            counts.blocked[i] += steps[i];
    }
    return counts;
}

// Mean variances of one lattice: over all of a receiver's pixels, and over those that aren't faint.
typedef struct {
    double all, shaded;
} Variance;

// Casts another lattice like that of `counts` over the rows of `check`, and compares the two.
// `counts` has `row_stride` rows for each of those.
static Variance measure(const Sweep *sweep, const Stage *check, const Counts *counts,
                        int row_stride, Random *random)
{
    g_auto(Counts) again = count_blocked(sweep, check, counts->rays, random);
    Tally all = {0}, shaded = {0};
    for (int y = 0; y < check->patch->height; y++) {
        for (int x = 0; x < check->patch->width; x++) {
            if (!patch_shows(check->patch, x, y))
                continue;
            double a = occlusion_at(counts, x, y * row_stride), b = occlusion_at(&again, x, y);
            Tally pixel = {.variance = (a - b) * (a - b) / 2, .points = 1};
            all = tally_add(all, pixel);
            shaded = a + b >= 2 * FAINT ? tally_add(shaded, pixel) : shaded;
        }
    }
    double mean = all.variance / MAX(all.points, 1);
    return (Variance){mean, MAX(mean, shaded.variance / MAX(shaded.points, 1))};
}

// The count at which a variance that falls as this power of it comes a little under the target.
static int rays_for_noise(double noise, double variance, int rays, double power)
{
    double needed = rays * pow(variance / (0.95 * noise * noise), 1 / power);
    return (int)CLAMP(needed, LEAST_RAYS, MOST_RAYS);
}

static int typical_rays(double noise)
{
    return rays_for_noise(noise, 0.2, 1, 1.5);
}

static int first_guess(const Sweep *sweep, const Stage *check, Random *random)
{
    double noise = sweep->settings->noise;
    int typical = typical_rays(noise), pilot = MAX(typical / PILOT_SHARE, LEAST_RAYS);
    g_auto(Counts) counts = count_blocked(sweep, check, pilot, random);
    double variance = measure(sweep, check, &counts, 1, random).shaded;
    // The rows that are checked may miss a small shadow.
    return MAX(rays_for_noise(noise, variance, pilot, 1.5), typical / 2);
}

// Rays from inside a mesh may end before they reach its surface.
static void bury(const Sweep *sweep, const Stage *stage, const Actor *actor)
{
    const Patch *patch = stage->patch;
    ViewRegion region = stage_region(stage, actor, vec3(0, 0, 0));
#pragma omp parallel for schedule(dynamic)
    for (int y = region.top; y < region.bottom; y++)
        for (int x = region.left; x < region.right; x++)
            if (patch_shows(patch, x, y) &&
                tracer_buries(sweep->tracer, actor->index, patch_position(&patch->rows[y], x),
                              patch->frame.y))
                *image_pixel(sweep->image, patch->region.left + x, patch->region.top + y) = 0;
}

// Returns how many pixels it filled in.
static size_t paint(const Sweep *sweep, const Stage *stage, const Counts *counts)
{
    const Patch *patch = stage->patch;
    size_t painted = 0;
#pragma omp parallel for reduction(+ : painted)
    for (int y = 0; y < patch->height; y++) {
        for (int x = 0; x < patch->width; x++) {
            if (!patch_shows(patch, x, y))
                continue;
            float *pixel = image_pixel(sweep->image, patch->region.left + x, patch->region.top + y);
            pixel[0] = 1 - occlusion_at(counts, x, y);
            pixel[1] = 1;
            painted++;
        }
    }
    for (guint i = 0; isfinite(stage->reach) && i < stage->actors->len; i++) {
        const Actor *actor = &g_array_index(stage->actors, Actor, i);
        if (actor->outline && actor->lowest <= 0)
            bury(sweep, stage, actor);
    }
    return painted;
}

static Tally sweep_band(const Sweep *sweep, int receiver, ViewRegion band)
{
    const TraceSettings *settings = sweep->settings;
    int stride = MAX((band.bottom - band.top) / CHECK_ROWS, 1);
    g_auto(Patch) patch = patch_new(sweep->view, receiver, band, 1);
    g_auto(Patch) rows = patch_new(sweep->view, receiver, band, stride);
    g_auto(Stage) stage = stage_new(sweep->tracer, &patch, settings->max_distance, sweep->outlines);
    g_auto(Stage) check = stage_new(sweep->tracer, &rows, settings->max_distance, sweep->outlines);
    Random random = random_stream(settings->seed, (uint64_t)receiver * IMAGE_MAX_SIDE + band.top);
    int rays = settings->samples ? settings->samples : first_guess(sweep, &check, &random);
    for (;;) {
        g_auto(Counts) counts = count_blocked(sweep, &stage, rays, &random);
        Variance variance = measure(sweep, &check, &counts, stride, &random);
        if (settings->samples || variance.shaded <= 1.05 * settings->noise * settings->noise ||
            rays == MOST_RAYS) {
            size_t painted = paint(sweep, &stage, &counts);
            return (Tally){variance.all * painted, painted, (uint64_t)rays * painted};
        }
        // Detail finer than the lattice, such as leaves, converges as slowly as random rays do.
        rays = rays_for_noise(settings->noise, variance.shaded, rays, 1);
    }
}

// The box around each receiver's pixels. The caller frees them.
static ViewRegion *find_regions(const View *view)
{
    ViewRegion *regions = g_new0(ViewRegion, view->scene->receiver_count);
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            int receiver = view_receiver(view, x, y);
            if (receiver < 0)
                continue;
            ViewRegion r = regions[receiver].bottom ? regions[receiver] : (ViewRegion){x, y, x, y};
            regions[receiver] = (ViewRegion){MIN(r.left, x), r.top, MAX(r.right, x + 1), y + 1};
        }
    }
    return regions;
}

static size_t area_of(ViewRegion region)
{
    return (size_t)(region.right - region.left) * (region.bottom - region.top);
}

Tally sweep_receivers(const Tracer *tracer, const TraceSettings *settings, const View *view,
                      Image *image, Progress *progress)
{
    Tally tally = {0};
    if (settings->plain)
        return tally;
    g_autoptr(GHashTable) outlines =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)outline_free);
    Sweep sweep = {tracer, settings, view, image, outlines, progress, 0, 0};
    g_autofree ViewRegion *regions = find_regions(view);
    for (int i = 0; i < view->scene->receiver_count; i++)
        sweep.pixels_to_do += area_of(regions[i]);
    int rays = settings->samples ? settings->samples : typical_rays(settings->noise);
    for (int i = 0; i < view->scene->receiver_count; i++) {
        ViewRegion whole = regions[i];
        int bands = (int)((area_of(whole) + BAND_PIXELS - 1) / BAND_PIXELS),
            rows = whole.bottom - whole.top;
        if (bands == 0 || !sweep_pays(&(SweepPlan){tracer, settings, view, outlines, i, whole,
                                                   area_of(whole) / bands, rays}))
            continue;
        for (int j = 0; j < bands; j++) {
            ViewRegion band = {whole.left, whole.top + rows * j / bands, whole.right,
                               whole.top + rows * (j + 1) / bands};
            tally = tally_add(tally, sweep_band(&sweep, i, band));
            sweep.pixels_done += area_of(band);
        }
    }
    return tally;
}
