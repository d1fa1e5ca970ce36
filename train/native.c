// The network's convolutions and their gradients for AVX2, which native.py loads.
//
// A sample passes through every layer before the next one starts, so it stays in
// the cache. The arithmetic is in 16-bit integers, and activations are rounded to
// whole steps as the engine rounds them, so training sees that error too.
// Compile with -DCHANNELS= a multiple of 32.

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

enum {
    PLANES = 32,
    MAPS = 4,  // the last layer's first channels, which are given out cell by cell
    TAPS = 7,
    FULL = 127,
    VECTORS = CHANNELS / 8,
    TILE = 4,  // vectors of sums that stay in registers
    KERNEL = CHANNELS * TAPS * CHANNELS,
    MOST_POINTS = 30 * 30,
    // TAPS * CHANNELS products of these two fit in 31 bits.
    MOST_WEIGHT = 2047 * 32 / CHANNELS,
    MOST_GRADIENT = 4095,
};
#define STEP (6.0f / FULL)
#define INPUT_STEP (1.0f / 64)

#define UNROLLED(i, n) _Pragma("GCC unroll 8") for (int i = 0; i < (n); i++)
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define ALIGNED __attribute__((aligned(64)))

typedef int16_t Cell[CHANNELS];
typedef __m256i Wide[VECTORS];
typedef __m256 Floats[VECTORS];
// Packed weights go by tap, pair of inputs, output, then input in the pair.
typedef int16_t Packed[TAPS][CHANNELS / 2][CHANNELS][2];

// A batch and the network. Layer 0 is the stem, then come two for each block, then the heads.
typedef struct {
    int samples, rows, columns, layers;
    const uint8_t *planes;  // by sample, place and plane; the first sample shows which places are cells
    const float *weights;   // by layer, output, tap and input
    const float *biases;    // by layer and output
    const float *contexts;  // by block, output and pooled input
    // Room that forward fills and backward reads.
    Packed *packed;  // by layer
    Cell *inputs;    // by sample, layer and point, with the heads' outputs as one more layer; zero at first
} Batch;

// A grid lists the real cells: their places in a tensor, and their points in a
// buffer with a ring of zeros.
typedef struct {
    int cells, places, points, taps[TAPS];
    int place[MOST_POINTS], point[MOST_POINTS];
} Grid;

static void lay_out(Grid *g, const Batch *b) {
    int stride = b->columns + 2, taps[TAPS] = {0, 1, stride, stride - 1, -1, -stride, 1 - stride};
    memcpy(g->taps, taps, sizeof taps);
    g->cells = 0, g->places = b->rows * b->columns, g->points = (b->rows + 2) * stride;
    EACH(place, g->places) {
        const uint8_t *holds = b->planes + place * PLANES;
        if (holds[0] | holds[1] | holds[2]) {
            g->place[g->cells] = place;
            g->point[g->cells++] = (place / b->columns + 1) * stride + place % b->columns + 1;
        }
    }
}

static Cell *inputs_of(const Batch *b, const Grid *g, long sample, int layer) {
    return b->inputs + (sample * (b->layers + 1) + layer) * g->points;
}

static float input_step(int layer) { return layer ? STEP : INPUT_STEP; }
static int starts_block(const Batch *b, int layer) { return layer % 2 && layer < b->layers - 1; }
static long context_of(int layer) { return (long)(layer / 2) * CHANNELS * 2 * CHANNELS; }

// largest takes a multiple of 32 values, and never returns 0.
static float largest(const float *values, long count) {
    __m256 most[TILE] = {0};
    for (long i = 0; i < count; i += 8 * TILE) {
        UNROLLED(v, TILE) {
            __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), _mm256_loadu_ps(values + i + 8 * v));
            most[v] = _mm256_max_ps(size, most[v]);
        }
    }
    float found = 1e-20f;
    EACH(v, TILE) EACH(i, 8) found = most[v][i] > found ? most[v][i] : found;
    return found;
}

// pack readies every layer's weights, and gives the unit of each layer.
static void pack(const Batch *b, float *units, int transposed) {
    const float *weight = b->weights;
    EACH(layer, b->layers) {
        units[layer] = largest(weight, KERNEL) / MOST_WEIGHT;
        float per_unit = 1 / units[layer];
        EACH(o, CHANNELS) EACH(t, TAPS) EACH(i, CHANNELS) {
            int from = transposed ? o : i, to = transposed ? i : o;
            b->packed[layer][t][from / 2][to][from % 2] = (int16_t)_mm_cvtss_si32(_mm_set_ss(*weight++ * per_unit));
        }
    }
}

// round_cells stores values as whole units between low and high.
static void round_cells(Cell *out, const Grid *g, Floats *x, float unit, int low, int high) {
    __m256 per_unit = _mm256_set1_ps(1 / unit);
    __m256i floor = _mm256_set1_epi16((int16_t)low), ceiling = _mm256_set1_epi16((int16_t)high);
    EACH(c, g->cells) UNROLLED(v, VECTORS / 2) {
        __m256i narrow = _mm256_packs_epi32(_mm256_cvtps_epi32(x[c][2 * v] * per_unit),
                                            _mm256_cvtps_epi32(x[c][2 * v + 1] * per_unit));
        narrow = _mm256_min_epi16(_mm256_max_epi16(narrow, floor), ceiling);
        ((__m256i *)out[g->point[c]])[v] = _mm256_permute4x64_epi64(narrow, 0xd8);
    }
}

static inline __m256 widen(const int16_t *cell, int v) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(((const __m128i *)cell)[v]));
}

// add_products multiplies two pairs of numbers by the same 32 pairs.
static inline void add_products(__m256i sums[2][TILE], const void *first, const void *second, const __m256i *pairs) {
    __m256i factors[2] = {(__m256i)_mm256_broadcast_ss(first), (__m256i)_mm256_broadcast_ss(second)};
    UNROLLED(v, TILE) {
        __m256i shared = pairs[v];
        __asm__("" : "+x"(shared));  // load it once
        UNROLLED(k, 2) {
#if __AVX512VNNI__ && __AVX512VL__
            sums[k][v] = _mm256_dpwssd_epi32(sums[k][v], factors[k], shared);
#else
            sums[k][v] = _mm256_add_epi32(sums[k][v], _mm256_madd_epi16(factors[k], shared));
#endif
            __asm__("" : "+x"(sums[k][v]));  // regrouping the additions would spill registers
        }
    }
}

// convolve fills out by cell in order. A direction of -1 mirrors the taps.
static void convolve(Floats *out, const Grid *g, Cell *in, Packed packed, float unit, int direction) {
    for (int tile = 0; tile < VECTORS; tile += TILE) {
        for (int c = 0; c < g->cells; c += 2) {
            __m256i sums[2][TILE] = {0};
            int first = g->point[c], second = g->point[c + (c + 1 < g->cells)];
            _Pragma("GCC unroll 1") EACH(t, TAPS) {
                const int16_t *a = in[first + direction * g->taps[t]], *b = in[second + direction * g->taps[t]];
                _Pragma("GCC unroll 16") for (int i = 0; i < CHANNELS; i += 2) {
                    add_products(sums, a + i, b + i, (const __m256i *)packed[t][i / 2] + tile);
                }
            }
            UNROLLED(k, 2) UNROLLED(v, TILE) out[c + k][tile + v] = _mm256_cvtepi32_ps(sums[k][v]) * unit;
        }
    }
}

// pool gives each channel's mean and then its maximum.
static void pool(float *pooled, const Grid *g, Cell *in) {
    int32_t sums[CHANNELS] = {0};
    Cell most = {0};
    EACH(c, g->cells) EACH(i, CHANNELS) {
        int16_t a = in[g->point[c]][i];
        sums[i] += a, most[i] = a > most[i] ? a : most[i];
    }
    EACH(i, CHANNELS) pooled[i] = (float)sums[i] * STEP / (float)g->cells, pooled[CHANNELS + i] = most[i] * STEP;
}

// forward sets maps, by sample, place and map, and pooled, by sample.
void forward(const Batch *b, float *maps, float *pooled) {
    Grid g;
    Floats trunk[MOST_POINTS], sums[MOST_POINTS];
    float units[b->layers];
    lay_out(&g, b);
    pack(b, units, 0);
    for (long s = 0; s < b->samples; s++) {
        Cell *planes = inputs_of(b, &g, s, 0);
        EACH(c, g.cells) {
            const uint8_t *restrict from = b->planes + (s * g.places + g.place[c]) * PLANES;
            EACH(i, PLANES) planes[g.point[c]][i] = from[i];
        }
        memset(trunk, 0, g.cells * sizeof *trunk);
        EACH(layer, b->layers) {
            Cell *in = inputs_of(b, &g, s, layer);
            float bias[CHANNELS] ALIGNED, summary[2 * CHANNELS];
            memcpy(bias, b->biases + layer * CHANNELS, sizeof bias);
            if (starts_block(b, layer)) {
                pool(summary, &g, in);
                const float *context = b->contexts + context_of(layer);
                EACH(o, CHANNELS) EACH(i, 2 * CHANNELS) bias[o] += context[o * 2 * CHANNELS + i] * summary[i];
            }
            convolve(sums, &g, in, b->packed[layer], units[layer] * input_step(layer), 1);
            EACH(c, g.cells) UNROLLED(v, VECTORS) {
                sums[c][v] += _mm256_load_ps(bias + 8 * v);
                if (layer % 2 == 0) sums[c][v] = trunk[c][v] += sums[c][v];
            }
            round_cells(inputs_of(b, &g, s, layer + 1), &g, sums, STEP, 0, FULL);
        }
        EACH(c, g.cells) memcpy(maps + (s * g.places + g.place[c]) * MAPS, sums[c], MAPS * sizeof(float));
        pool(pooled + s * 2 * CHANNELS, &g, inputs_of(b, &g, s, b->layers));
    }
}

// unpool adds the gradient of pool to that of its inputs. Cells that tie for a maximum share.
static void unpool(Floats *gradient, const Grid *g, Cell *in, const float *for_pooled) {
    EACH(v, VECTORS) {
        __m256 most = {0}, ties = {0};
        EACH(c, g->cells) most = _mm256_max_ps(most, widen(in[g->point[c]], v));
        EACH(c, g->cells) ties += _mm256_and_ps((__m256)(widen(in[g->point[c]], v) == most), _mm256_set1_ps(1));
        __m256 each = _mm256_loadu_ps(for_pooled + 8 * v) / (float)g->cells;
        __m256 share = _mm256_loadu_ps(for_pooled + CHANNELS + 8 * v) / ties;
        EACH(c, g->cells) gradient[c][v] += each + _mm256_and_ps((__m256)(widen(in[g->point[c]], v) == most), share);
    }
}

// unclip zeroes the gradient where the activation was clipped.
static void unclip(Floats *gradient, const Grid *g, Cell *in) {
    EACH(c, g->cells) UNROLLED(v, VECTORS) {
        __m256 a = widen(in[g->point[c]], v);
        gradient[c][v] = _mm256_and_ps((__m256)((a > 0) & (a < (float)FULL)), gradient[c][v]);
    }
}

// interleave pairs each number of one sample with that of another.
static void interleave(Wide *out, const Grid *g, Cell *first, Cell *second) {
    EACH(c, g->cells) UNROLLED(v, VECTORS / 2) {
        int point = g->point[c];
        __m256i a = _mm256_permute4x64_epi64(((__m256i *)first[point])[v], 0xd8);
        __m256i b = _mm256_permute4x64_epi64(((__m256i *)second[point])[v], 0xd8);
        out[point][2 * v] = _mm256_unpacklo_epi16(a, b);
        out[point][2 * v + 1] = _mm256_unpackhi_epi16(a, b);
    }
}

// add_weight_gradient takes two interleaved samples.
static void add_weight_gradient(float *total, const Grid *g, Wide *active, Wide *gradient, float unit) {
    for (int o = 0; o < CHANNELS; o += 2) {
        // Side by side, these take far less of the cache than their cells do.
        int32_t pairs[MOST_POINTS][2];
        EACH(c, g->cells) memcpy(pairs[c], (const int32_t *)gradient[g->point[c]] + o, sizeof pairs[c]);
        for (int tile = 0; tile < VECTORS; tile += TILE) {
            EACH(t, TAPS) {
                __m256i sums[2][TILE] = {0};
                Wide *shifted = active + g->taps[t];
                _Pragma("GCC unroll 4") EACH(c, g->cells) {
                    add_products(sums, pairs[c], pairs[c] + 1, shifted[g->point[c]] + tile);
                }
                UNROLLED(k, 2) UNROLLED(v, TILE) {
                    float *at = total + ((o + k) * TAPS + t) * CHANNELS + 8 * (tile + v);
                    _mm256_storeu_ps(at, _mm256_loadu_ps(at) + _mm256_cvtepi32_ps(sums[k][v]) * unit);
                }
            }
        }
    }
}

// add_context_gradient also passes the gradient of a block's bias on to the block's inputs.
static void add_context_gradient(float *restrict total, Floats *gradient, const Grid *g, Cell *in,
                                 const float *context, const float *for_bias) {
    float pooled[2 * CHANNELS], for_pooled[2 * CHANNELS] = {0};
    pool(pooled, g, in);
    EACH(o, CHANNELS) EACH(i, 2 * CHANNELS) {
        total[o * 2 * CHANNELS + i] += for_bias[o] * pooled[i];
        for_pooled[i] += for_bias[o] * context[o * 2 * CHANNELS + i];
    }
    unpool(gradient, g, in, for_pooled);
}

// backward takes an even number of samples and the gradients of forward's results,
// and adds to those of the weights, biases and contexts.
void backward(const Batch *b, const float *for_maps, const float *for_pooled, float *for_weights, float *for_biases,
              float *for_contexts) {
    Grid g;
    Floats for_trunk[2][MOST_POINTS], for_sums[2][MOST_POINTS];
    Cell rounded[2][MOST_POINTS] ALIGNED = {0};
    Wide both_inputs[MOST_POINTS] = {0}, both_rounded[MOST_POINTS];
    float units[b->layers];
    lay_out(&g, b);
    pack(b, units, 1);
    for (long first = 0; first < b->samples; first += 2) {
        EACH(k, 2) {
            long s = first + k;
            memset(for_trunk[k], 0, g.cells * sizeof(Floats));
            memset(for_sums[k], 0, g.cells * sizeof(Floats));
            unpool(for_sums[k], &g, inputs_of(b, &g, s, b->layers), for_pooled + s * 2 * CHANNELS);
            unclip(for_sums[k], &g, inputs_of(b, &g, s, b->layers));
            EACH(c, g.cells) EACH(m, MAPS) for_sums[k][c][0][m] += for_maps[(s * g.places + g.place[c]) * MAPS + m];
        }
        for (int layer = b->layers - 1; layer >= 0; layer--) {
            float sizes[2];
            EACH(k, 2) sizes[k] = largest((float *)for_sums[k], g.cells * CHANNELS);
            float unit = (sizes[0] > sizes[1] ? sizes[0] : sizes[1]) / MOST_GRADIENT;
            EACH(k, 2) {
                Cell *in = inputs_of(b, &g, first + k, layer);
                Floats *gradient = for_sums[k], for_bias = {0};
                EACH(c, g.cells) UNROLLED(v, VECTORS) for_bias[v] += gradient[c][v];
                EACH(o, CHANNELS) for_biases[layer * CHANNELS + o] += ((float *)for_bias)[o];
                round_cells(rounded[k], &g, gradient, unit, -MOST_GRADIENT, MOST_GRADIENT);
                if (layer == 0) continue;

                convolve(gradient, &g, rounded[k], b->packed[layer], unit * units[layer], -1);
                if (starts_block(b, layer)) {
                    long at = context_of(layer);
                    add_context_gradient(for_contexts + at, gradient, &g, in, b->contexts + at, (float *)for_bias);
                }
                unclip(gradient, &g, in);
                if (layer % 2) EACH(c, g.cells) UNROLLED(v, VECTORS) gradient[c][v] = for_trunk[k][c][v] += gradient[c][v];
            }
            interleave(both_inputs, &g, inputs_of(b, &g, first, layer), inputs_of(b, &g, first + 1, layer));
            interleave(both_rounded, &g, rounded[0], rounded[1]);
            add_weight_gradient(for_weights + (long)layer * KERNEL, &g, both_inputs, both_rounded,
                                unit * input_step(layer));
        }
    }
}
