// The trainer's convolution for AVX2, which hexconv.py loads. It works in 16-bit
// integers and skips the two corners of a 3x3 kernel that Hex does not use.
//
// Tensors go by sample, place and channel. Activations are rounded to whole steps
// as the engine rounds them, so training sees that error too.

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

enum {
    CHANNELS = 32,
    VECTORS = CHANNELS / 8,
    TAPS = 7,
    FULL = 127,
    MOST_POINTS = 30 * 30,
    // TAPS * CHANNELS products of these two fit in 31 bits.
    MOST_WEIGHT = 2047,
    MOST_GRADIENT = 4095,
};

#define UNROLLED(i, n) _Pragma("GCC unroll 8") for (int i = 0; i < (n); i++)
#define ALIGNED __attribute__((aligned(64)))

typedef int16_t Cell[CHANNELS];
typedef __m256i Wide[VECTORS];
// Packed weights go by tap, pair of inputs, output, then input in the pair.
typedef int16_t Packed[TAPS][CHANNELS / 2][CHANNELS][2];

// A grid lists the real cells: their places in a tensor, and their points in a
// buffer with a ring of zeros.
typedef struct {
    int cells, places, taps[TAPS];
    int place[MOST_POINTS], point[MOST_POINTS];
} Grid;

static void lay_out(Grid *g, int rows, int columns, const uint8_t *on_board) {
    int stride = columns + 2, taps[TAPS] = {0, 1, stride, stride - 1, -1, -stride, 1 - stride};
    memcpy(g->taps, taps, sizeof taps);
    g->cells = 0, g->places = rows * columns;
    for (int place = 0; place < g->places; place++) {
        if (on_board[place]) {
            g->place[g->cells] = place;
            g->point[g->cells++] = (place / columns + 1) * stride + place % columns + 1;
        }
    }
}

// largest takes a multiple of CHANNELS values, and never returns 0.
static float largest(const float *values, long count) {
    float most[CHANNELS] = {1e-20f};
    for (long i = 0; i < count; i += CHANNELS) {
        UNROLLED(v, VECTORS) {
            __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), _mm256_loadu_ps(values + i + 8 * v));
            _mm256_storeu_ps(most + 8 * v, _mm256_max_ps(size, _mm256_loadu_ps(most + 8 * v)));
        }
    }
    for (int c = 1; c < CHANNELS; c++) most[0] = most[c] > most[0] ? most[c] : most[0];
    return most[0];
}

// pack takes weights by output, tap and input, and returns their unit.
static float pack(Packed packed, const float *weight, int transposed) {
    float unit = largest(weight, CHANNELS * TAPS * CHANNELS) / MOST_WEIGHT;
    for (int o = 0; o < CHANNELS; o++) {
        for (int t = 0; t < TAPS; t++) {
            for (int i = 0; i < CHANNELS; i++) {
                int from = transposed ? o : i, to = transposed ? i : o;
                packed[t][from / 2][to][from % 2] = (int16_t)_mm_cvtss_si32(_mm_set_ss(*weight++ / unit));
            }
        }
    }
    return unit;
}

// round_cells stores one sample as whole units between low and high.
static void round_cells(Cell *out, const Grid *g, const float *x, float unit, float low, float high) {
    __m256 per_unit = _mm256_set1_ps(1 / unit), floor = _mm256_set1_ps(low), ceiling = _mm256_set1_ps(high);
    for (int c = 0; c < g->cells; c++) {
        Wide whole;
        UNROLLED(v, VECTORS) {
            __m256 scaled = _mm256_loadu_ps(x + g->place[c] * CHANNELS + 8 * v) * per_unit;
            whole[v] = _mm256_cvtps_epi32(_mm256_min_ps(_mm256_max_ps(scaled, floor), ceiling));
        }
        UNROLLED(half, 2) {
            __m256i narrow = _mm256_packs_epi32(whole[2 * half], whole[2 * half + 1]);
            ((__m256i *)out[g->point[c]])[half] = _mm256_permute4x64_epi64(narrow, 0xd8);
        }
    }
}

// add_products multiplies two pairs of numbers by the same 32 pairs.
static inline void add_products(Wide sums[2], const void *first, const void *second, const __m256i *pairs) {
    __m256i factors[2] = {(__m256i)_mm256_broadcast_ss(first), (__m256i)_mm256_broadcast_ss(second)};
    UNROLLED(v, VECTORS) {
        __m256i shared = pairs[v];
        __asm__("" : "+x"(shared));  // load it once
        UNROLLED(k, 2) {
            sums[k][v] = _mm256_add_epi32(sums[k][v], _mm256_madd_epi16(factors[k], shared));
            __asm__("" : "+x"(sums[k][v]));  // regrouping the additions would spill registers
        }
    }
}

// convolve fills out by cell in order. A direction of -1 mirrors the taps.
static void convolve(Wide *out, const Grid *g, Cell *in, Packed packed, int direction) {
    for (int c = 0; c < g->cells; c += 2) {
        Wide sums[2] = {0};
        int first = g->point[c], second = g->point[c + (c + 1 < g->cells)];
        for (int t = 0; t < TAPS; t++) {
            const int16_t *a = in[first + direction * g->taps[t]], *b = in[second + direction * g->taps[t]];
            _Pragma("GCC unroll 16") for (int i = 0; i < CHANNELS; i += 2) {
                add_products(sums, a + i, b + i, (const __m256i *)packed[t][i / 2]);
            }
        }
        UNROLLED(k, 2) UNROLLED(v, VECTORS) out[c + k][v] = sums[k][v];
    }
}

// forward sets out to residual + bias + weight * activation(x). residual may be null.
void forward(int samples, int rows, int columns, const uint8_t *on_board, float step, const float *x,
             const float *weight, const float *bias, const float *residual, float *out) {
    Grid g;
    Packed packed ALIGNED;
    Cell active[MOST_POINTS] ALIGNED = {0};
    Wide sums[MOST_POINTS];
    lay_out(&g, rows, columns, on_board);
    __m256 scale = _mm256_set1_ps(pack(packed, weight, 0) * step);
    for (long s = 0; s < samples; s++) {
        round_cells(active, &g, x + s * g.places * CHANNELS, step, 0, FULL);
        convolve(sums, &g, active, packed, 1);
        for (int c = 0; c < g.cells; c++) {
            UNROLLED(v, VECTORS) {
                long at = (s * g.places + g.place[c]) * CHANNELS + 8 * v;
                __m256 sum = _mm256_cvtepi32_ps(sums[c][v]) * scale + _mm256_loadu_ps(bias + 8 * v);
                if (residual) sum += _mm256_loadu_ps(residual + at);
                _mm256_storeu_ps(out + at, sum);
            }
        }
    }
}

// interleave pairs each number of one sample with that of another.
static void interleave(Wide *out, const Grid *g, Cell *first, Cell *second) {
    for (int c = 0; c < g->cells; c++) {
        int point = g->point[c];
        UNROLLED(half, 2) {
            __m256i a = _mm256_permute4x64_epi64(((__m256i *)first[point])[half], 0xd8);
            __m256i b = _mm256_permute4x64_epi64(((__m256i *)second[point])[half], 0xd8);
            out[point][2 * half] = _mm256_unpacklo_epi16(a, b);
            out[point][2 * half + 1] = _mm256_unpackhi_epi16(a, b);
        }
    }
}

// add_weight_gradient takes two interleaved samples.
static void add_weight_gradient(float *total, const Grid *g, Wide *active, Wide *gradient, float unit) {
    for (int o = 0; o < CHANNELS; o += 2) {
        for (int t = 0; t < TAPS; t++) {
            Wide sums[2] = {0}, *shifted = active + g->taps[t];
            _Pragma("GCC unroll 4") for (int c = 0; c < g->cells; c++) {
                const int32_t *pairs = (const int32_t *)gradient[g->point[c]] + o;
                add_products(sums, pairs, pairs + 1, shifted[g->point[c]]);
            }
            UNROLLED(k, 2) UNROLLED(v, VECTORS) {
                float *at = total + ((o + k) * TAPS + t) * CHANNELS + 8 * v;
                _mm256_storeu_ps(at, _mm256_loadu_ps(at) + _mm256_cvtepi32_ps(sums[k][v]) * unit);
            }
        }
    }
}

// set_input_gradient lets sums through where the activation was not clipped.
static void set_input_gradient(float *out, const Grid *g, Wide *sums, float unit, const float *x, float clip) {
    for (int c = 0; c < g->cells; c++) {
        UNROLLED(v, VECTORS) {
            int at = g->place[c] * CHANNELS + 8 * v;
            __m256 in = _mm256_loadu_ps(x + at);
            __m256 open = (__m256)((in > 0) & (in < clip));
            _mm256_storeu_ps(out + at, _mm256_and_ps(open, _mm256_cvtepi32_ps(sums[c][v]) * unit));
        }
    }
}

// backward takes an even number of samples. It adds to weight_gradient and
// bias_gradient, and sets x_gradient unless that is null.
void backward(int samples, int rows, int columns, const uint8_t *on_board, float step, const float *x,
              const float *weight, const float *gradient, float *x_gradient, float *weight_gradient,
              float *restrict bias_gradient) {
    Grid g;
    Packed packed ALIGNED;
    Cell active[2][MOST_POINTS] ALIGNED, rounded[2][MOST_POINTS] ALIGNED = {0};
    Wide sums[MOST_POINTS], both_active[MOST_POINTS] = {0}, both_rounded[MOST_POINTS];
    lay_out(&g, rows, columns, on_board);
    float weight_unit = pack(packed, weight, 1);
    long size = g.places * CHANNELS;
    for (long s = 0; s < samples; s += 2) {
        float unit = largest(gradient + s * size, 2 * size) / MOST_GRADIENT;
        for (int k = 0; k < 2; k++) {
            long at = (s + k) * size;
            for (int c = 0; c < g.cells; c++) {
                for (int o = 0; o < CHANNELS; o++) bias_gradient[o] += gradient[at + g.place[c] * CHANNELS + o];
            }
            round_cells(active[k], &g, x + at, step, 0, FULL);
            round_cells(rounded[k], &g, gradient + at, unit, -MOST_GRADIENT, MOST_GRADIENT);
            if (x_gradient) {
                convolve(sums, &g, rounded[k], packed, -1);
                set_input_gradient(x_gradient + at, &g, sums, unit * weight_unit, x + at, FULL * step);
            }
        }
        interleave(both_active, &g, active[0], active[1]);
        interleave(both_rounded, &g, rounded[0], rounded[1]);
        add_weight_gradient(weight_gradient, &g, both_active, both_rounded, unit * step);
    }
}
