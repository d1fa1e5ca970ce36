// The network's convolutions and their gradients for x86, which native.py loads.
//
// A sample passes through every layer before the next one starts, so it stays in
// the cache. The arithmetic is in integers, and the forward pass has bytes for
// activations and weights as the engine does, so training sees that error too.
// Compile with -DCHANNELS= a multiple of 32.

#include <string.h>

#include "vectors.h"

enum {
    PLANES = 32,
    MAPS = 4,  // the last layer's first channels, which are given out cell by cell
    TAPS = 7,
    FULL = 127,
    VECTORS = CHANNELS / LANES,
    TILE = 32 / LANES,
    KERNEL = CHANNELS * TAPS * CHANNELS,
    MOST_POINTS = 30 * 30,
    GROUP = BYTES,  // samples that share the lanes of a weight's gradient
    // TAPS * CHANNELS products of these two fit in 31 bits.
    MOST_WEIGHT = 2047 * 32 / CHANNELS,
    MOST_GRADIENT = 4095,
};
#define STEP (6.0f / FULL)
#define INPUT_STEP (1.0f / 64)
#define TINY 1e-20f

#define UNROLLED(i, n) _Pragma("GCC unroll 8") for (int i = 0; i < (n); i++)
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define INLINED static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))  // or its sums leave their registers
#define ALIGNED __attribute__((aligned(64)))

// A number for each channel.
typedef uint8_t Cell[CHANNELS];
typedef Floats Reals[VECTORS];
typedef Ints Words[VECTORS];

// A batch and the network. Layer 0 is the stem, then come two for each block, then the heads.
typedef struct {
    int samples, rows, columns, layers;
    const uint8_t *planes;  // by sample, place and plane; the first sample shows which places are cells
    const float *weights;   // by layer, output, tap and input
    const float *biases;    // by layer and output
    const float *contexts;  // by block, output and pooled input
    // Room that forward fills and backward reads.
    int16_t *packed;  // as large as weights
    Cell *inputs;     // by sample, layer and point, with the heads' outputs as one more layer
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
    EACH(r, ROWS) g->point[g->cells + r] = g->point[0];  // so that a tile may run past the end
}

static Cell *inputs_of(const Batch *b, const Grid *g, long sample, int layer) {
    return b->inputs + (sample * (b->layers + 1) + layer) * g->points;
}

static float input_step(int layer) { return layer ? STEP : INPUT_STEP; }
static int starts_block(const Batch *b, int layer) { return layer % 2 && layer < b->layers - 1; }
static long context_of(int layer) { return (long)(layer / 2) * CHANNELS * 2 * CHANNELS; }

// largest takes whole vectors of values, and never returns 0.
static float largest(const float *values, int count) {
    Floats most = {0};
    EACH(v, count / LANES) most = larger(most, magnitude(((const Floats *)values)[v]));
    float found = TINY;
    EACH(i, LANES) found = most[i] > found ? most[i] : found;
    return found;
}

static int whole(float x) { return _mm_cvtss_si32(_mm_set_ss(x)); }

// pack_forward lays a layer out by tap, four inputs, output and input, and gives each output's unit.
// What rounding leaves out is carried to the next tap, whose input is much the same. Otherwise the
// errors add up over the board, and shift the win rates of a whole batch alike.
static void pack_forward(int8_t packed[TAPS][CHANNELS / BYTES][CHANNELS][BYTES], float *units, const float *weight) {
    EACH(o, CHANNELS) {
        const float *own = weight + o * TAPS * CHANNELS;
        units[o] = largest(own, TAPS * CHANNELS) / (FULL - 1);
        float per_unit = 1 / units[o], carried = 0;
        EACH(i, CHANNELS) EACH(t, TAPS) {
            float exact = own[t * CHANNELS + i] * per_unit + carried;
            int rounded = whole(exact);
            packed[t][i / BYTES][o][i % BYTES] = (int8_t)rounded, carried = exact - (float)rounded;
        }
    }
}

// pack_backward lays a layer out by tap, two outputs, input and output, and returns its unit.
static float pack_backward(int16_t packed[TAPS][CHANNELS / SHORTS][CHANNELS][SHORTS], const float *weight) {
    float per_unit = MOST_WEIGHT / largest(weight, KERNEL);
    EACH(o, CHANNELS) EACH(t, TAPS) EACH(i, CHANNELS) {
        packed[t][o / SHORTS][i][o % SHORTS] = (int16_t)whole(*weight++ * per_unit);
    }
    return 1 / per_unit;
}

// add_tile multiplies a word from each row by the same 32 words.
INLINED void add_tile(Ints sums[ROWS][TILE], const int32_t *rows[ROWS], long at, const Ints *shared, Packing packing) {
    UNROLLED(r, ROWS) UNROLLED(v, TILE) {
        sums[r][v] = add_products(sums[r][v], rows[r][at] + (Ints){0}, shared[v], packing);
        __asm__("" : "+v"(sums[r][v]));  // regrouping the additions would spill registers
    }
}

// convolve fills out by cell in order. A direction of -1 mirrors the taps.
INLINED void convolve(Reals *out, const Grid *g, const void *in, const void *packed, Packing packing, int direction) {
    const int words = CHANNELS / packing;
    for (int tile = 0; tile < VECTORS; tile += TILE) {
        for (int c = 0; c < g->cells; c += ROWS) {
            Ints sums[ROWS][TILE];
            const int32_t *rows[ROWS];
            UNROLLED(r, ROWS) UNROLLED(v, TILE) sums[r][v] = (Ints){0};
            UNROLLED(r, ROWS) rows[r] = (const int32_t *)in + g->point[c + r] * words;
            _Pragma("GCC unroll 1") EACH(t, TAPS) {
                const Words *weights = (const Words *)packed + t * words;
                long shift = direction * g->taps[t] * words;
                _Pragma("GCC unroll 1") EACH(i, words) add_tile(sums, rows, shift + i, weights[i] + tile, packing);
            }
            UNROLLED(r, ROWS) UNROLLED(v, TILE) out[c + r][tile + v] = floats(sums[r][v]);
        }
    }
}

APART void convolve_forward(Reals *out, const Grid *g, const void *in, const void *packed) {
    convolve(out, g, in, packed, BYTES, 1);
}

APART void convolve_backward(Reals *out, const Grid *g, const void *in, const void *packed) {
    convolve(out, g, in, packed, SHORTS, -1);
}

// pool gives each channel's mean and then its maximum.
static void pool(float *pooled, const Grid *g, Cell *in) {
    Words sums = {0};
    Reals most = {0};
    EACH(c, g->cells) UNROLLED(v, VECTORS) {
        Ints a = load_bytes(in[g->point[c]] + LANES * v);
        sums[v] += a, most[v] = larger(most[v], floats(a));
    }
    UNROLLED(v, VECTORS) {
        ((Floats *)pooled)[v] = floats(sums[v]) * (STEP / (float)g->cells);
        ((Floats *)pooled)[VECTORS + v] = most[v] * STEP;
    }
}

// bias_of includes what the whole board adds at the start of a block.
static void bias_of(Reals bias, const Batch *b, const Grid *g, int layer, Cell *in) {
    memcpy(bias, b->biases + layer * CHANNELS, sizeof(Reals));
    if (starts_block(b, layer)) {
        float pooled[2 * CHANNELS];
        const float *context = b->contexts + context_of(layer);
        pool(pooled, g, in);
        EACH(o, CHANNELS) EACH(i, 2 * CHANNELS) ((float *)bias)[o] += context[o * 2 * CHANNELS + i] * pooled[i];
    }
}

// forward sets maps, by sample, place and map, and pooled, by sample.
void forward(const Batch *b, float *maps, float *pooled) {
    Grid g;
    Reals trunk[MOST_POINTS] ALIGNED, sums[MOST_POINTS] ALIGNED, units[b->layers];
    lay_out(&g, b);
    EACH(layer, b->layers) {
        pack_forward((void *)(b->packed + layer * KERNEL), (float *)units[layer], b->weights + layer * KERNEL);
    }
    for (long s = 0; s < b->samples; s++) {
        Cell *in = inputs_of(b, &g, s, 0);
        memset(in, 0, (b->layers + 1) * g.points * sizeof *in);
        memset(trunk, 0, g.cells * sizeof *trunk);
        EACH(c, g.cells) memcpy(in[g.point[c]], b->planes + (s * g.places + g.place[c]) * PLANES, PLANES);
        EACH(layer, b->layers) {
            Cell *out = inputs_of(b, &g, s, layer + 1);
            Reals bias;
            bias_of(bias, b, &g, layer, in);
            convolve_forward(sums, &g, in, b->packed + layer * KERNEL);
            EACH(c, g.cells) UNROLLED(v, VECTORS) {
                Floats sum = sums[c][v] * (units[layer][v] * input_step(layer)) + bias[v];
                if (layer % 2 == 0) sum = trunk[c][v] += sum;
                sums[c][v] = sum;
                store_bytes(out[g.point[c]] + LANES * v, nearest(smaller(larger(sum * (1 / STEP), all(0)), all(FULL))));
            }
            in = out;
        }
        EACH(c, g.cells) memcpy(maps + (s * g.places + g.place[c]) * MAPS, sums[c], MAPS * sizeof(float));
        pool(pooled + s * 2 * CHANNELS, &g, in);
    }
}

// unpool adds the gradient of pool to that of its inputs. Cells that tie for a maximum share.
static void unpool(Reals *gradient, const Grid *g, Cell *in, const float *pooled, const float *for_pooled) {
    EACH(v, VECTORS) {
        Ints most = nearest(((const Floats *)pooled)[VECTORS + v] * (1 / STEP)), ties = {0};
        EACH(c, g->cells) ties -= load_bytes(in[g->point[c]] + LANES * v) == most;
        Floats each = ((const Floats *)for_pooled)[v] / (float)g->cells;
        Floats share = ((const Floats *)for_pooled)[VECTORS + v] / floats(ties);
        EACH(c, g->cells) gradient[c][v] += each + where(load_bytes(in[g->point[c]] + LANES * v) == most, share);
    }
}

// unclip zeroes the gradient where the activation was clipped. With a trunk, it adds
// the result to that and goes on with the sum. It gives each channel's largest size.
static void unclip(Reals *gradient, Reals *for_trunk, Reals sizes, const Grid *g, Cell *in) {
    Reals most = {0};
    EACH(c, g->cells) UNROLLED(v, VECTORS) {
        Ints a = load_bytes(in[g->point[c]] + LANES * v);
        Floats kept = where((a > 0) & (a < FULL), gradient[c][v]);
        if (for_trunk) kept = for_trunk[c][v] += kept;
        gradient[c][v] = kept, most[v] = larger(most[v], magnitude(kept));
    }
    memcpy(sizes, most, sizeof most);
}

// Descent is one sample's way back through the layers.
typedef struct {
    Reals for_sums[MOST_POINTS] ALIGNED, for_trunk[MOST_POINTS];
    Reals sizes;  // the largest of for_sums
} Descent;

static void start_descent(Descent *d, const Grid *g, Cell *heads, const float *for_maps, const float *for_pooled) {
    float pooled[2 * CHANNELS];
    memset(d->for_trunk, 0, g->cells * sizeof(Reals));
    memset(d->for_sums, 0, g->cells * sizeof(Reals));
    pool(pooled, g, heads);
    unpool(d->for_sums, g, heads, pooled, for_pooled);
    unclip(d->for_sums, NULL, d->sizes, g, heads);
    EACH(c, g->cells) {
        EACH(m, MAPS) d->for_sums[c][0][m] += for_maps[g->place[c] * MAPS + m];
        d->sizes[0] = larger(d->sizes[0], magnitude(d->for_sums[c][0]));
    }
}

// round_group rounds a group's gradients to bytes, each channel by its own unit. What rounding
// leaves out is carried to the next cell, or the win rate's thinly spread gradient would be lost.
static void round_group(Words *out, Reals units, const Grid *g, const Descent group[GROUP]) {
    EACH(v, VECTORS) {
        Floats most = all(TINY), carried[GROUP] = {0};
        UNROLLED(k, GROUP) most = larger(most, group[k].sizes[v]);
        Floats per_unit = (FULL - 1) / most;
        units[v] = 1 / per_unit;
        EACH(c, g->cells) {
            Ints word = {0};
            UNROLLED(k, GROUP) {
                Floats exact = group[k].for_sums[c][v] * per_unit + carried[k];
                Ints rounded = nearest(exact);
                carried[k] = exact - floats(rounded), word |= (rounded & 255) << 8 * k;
            }
            out[c][v] = word;
        }
    }
}

// add_weight_gradient takes a group's activations by point and its gradients by cell, a sample to each byte.
APART void add_weight_gradient(float *total, const Grid *g, Words *active, Words *gradient, const Reals units) {
    EACH(t, TAPS) for (int i = 0; i < CHANNELS; i += ROWS) for (int tile = 0; tile < VECTORS; tile += TILE) {
        Ints sums[ROWS][TILE];
        const int32_t *rows[ROWS];
        UNROLLED(r, ROWS) UNROLLED(v, TILE) sums[r][v] = (Ints){0};
        UNROLLED(r, ROWS) rows[r] = (const int32_t *)(active + g->taps[t]) + i + r;
        EACH(c, g->cells) add_tile(sums, rows, g->point[c] * CHANNELS, gradient[c] + tile, BYTES);
        UNROLLED(r, ROWS) UNROLLED(v, TILE) {
            ((Reals *)total)[t * CHANNELS + i + r][tile + v] += floats(sums[r][v]) * units[tile + v];
        }
    }
}

// add_context_gradient also passes the gradient of a block's bias on to the block's inputs.
static void add_context_gradient(float *restrict total, Reals *gradient, const Grid *g, Cell *in,
                                 const float *context, const float *for_bias) {
    float pooled[2 * CHANNELS], for_pooled[2 * CHANNELS] = {0};
    pool(pooled, g, in);
    EACH(o, CHANNELS) EACH(i, 2 * CHANNELS) {
        total[o * 2 * CHANNELS + i] += for_bias[o] * pooled[i];
        for_pooled[i] += for_bias[o] * context[o * 2 * CHANNELS + i];
    }
    unpool(gradient, g, in, pooled, for_pooled);
}

// backward takes whole groups of samples and the gradients of forward's results, and adds
// to those of the weights, which go by layer, tap, input and output, the biases and the contexts.
void backward(const Batch *b, const float *for_maps, const float *for_pooled, float *for_weights, float *for_biases,
              float *for_contexts) {
    Grid g;
    Descent group[GROUP];
    int16_t rounded[MOST_POINTS][CHANNELS] ALIGNED = {0};
    Words group_inputs[MOST_POINTS] ALIGNED = {0}, group_gradients[MOST_POINTS] ALIGNED;
    float weight_units[b->layers];
    lay_out(&g, b);
    EACH(layer, b->layers) {
        weight_units[layer] = pack_backward((void *)(b->packed + layer * KERNEL), b->weights + layer * KERNEL);
    }
    for (long first = 0; first < b->samples; first += GROUP) {
        for (long k = 0, s = first; k < GROUP; k++, s++) {
            Cell *heads = inputs_of(b, &g, s, b->layers);
            start_descent(group + k, &g, heads, for_maps + s * g.places * MAPS, for_pooled + s * 2 * CHANNELS);
        }
        for (int layer = b->layers - 1; layer >= 0; layer--) {
            Cell *inputs[GROUP];
            Reals units;
            EACH(k, GROUP) inputs[k] = inputs_of(b, &g, first + k, layer);
            EACH(c, g.cells) UNROLLED(v, VECTORS) {
                Ints word = {0};
                UNROLLED(k, GROUP) word |= load_bytes(inputs[k][g.point[c]] + LANES * v) << 8 * k;
                group_inputs[g.point[c]][v] = word;
            }
            round_group(group_gradients, units, &g, group);
            EACH(v, VECTORS) units[v] *= input_step(layer);
            add_weight_gradient(for_weights + layer * KERNEL, &g, group_inputs, group_gradients, units);

            EACH(k, GROUP) {
                Reals *gradient = group[k].for_sums, for_bias = {0};
                float per_unit = MOST_GRADIENT / largest((float *)group[k].sizes, CHANNELS);
                EACH(c, g.cells) UNROLLED(v, VECTORS) {
                    for_bias[v] += gradient[c][v];
                    store_shorts(rounded[g.point[c]] + LANES * v, nearest(gradient[c][v] * per_unit));
                }
                EACH(v, VECTORS) ((Reals *)for_biases)[layer][v] += for_bias[v];
                if (layer == 0) continue;

                convolve_backward(gradient, &g, rounded, b->packed + layer * KERNEL);
                EACH(c, g.cells) UNROLLED(v, VECTORS) gradient[c][v] *= weight_units[layer] / per_unit;
                if (starts_block(b, layer)) {
                    add_context_gradient(for_contexts + context_of(layer), gradient, &g, inputs[k],
                                         b->contexts + context_of(layer), (float *)for_bias);
                }
                unclip(gradient, layer % 2 ? group[k].for_trunk : NULL, group[k].sizes, &g, inputs[k]);
            }
        }
    }
}
