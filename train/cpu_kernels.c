// The kernels of gpu_kernels.py, for a CPU. Each takes a range of rows or boards, so that threads can share a call.
#include <stdint.h>
#include <string.h>

#define TAPS 7
#define FULL 127
#define STEP (6.0f / FULL)
#define PLANES 32

#ifdef __AVX512F__
#define LANES 16
#else
#define LANES 8
#endif
// A tile's sums fill most of the registers.
#define VECTORS (LANES == 16 && CHANNELS >= 64 ? 4 : 2)
#define TILE (LANES == 16 ? 24 / VECTORS : 6)
#define COLUMNS (LANES == 16 ? 16 / VECTORS : 4)
#define UNROLL _Pragma("GCC unroll 16")

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
// A word holds the PAIR narrow numbers that one lane multiplies at once.
typedef int32_t word __attribute__((may_alias));

#ifdef __AVX512BF16__
#include <immintrin.h>
#define PAIR 2
typedef uint16_t narrow;
static inline ints widen(const narrow *p) { return (ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)p)); }
static inline floats load(const narrow *p) { return (floats)(widen(p) << 16); }
static inline void store(narrow *p, floats x) { _mm256_storeu_si256((void *)p, (__m256i)_mm512_cvtneps_pbh(x)); }
static inline floats multiply_add(floats sum, ints a, ints b) { return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b); }
static inline ints pair_up(const narrow *const rows[PAIR], int at) { return widen(rows[0] + at) | widen(rows[1] + at) << 16; }
#else
#define PAIR 1
typedef float narrow;
static inline floats load(const narrow *p) { return *(const floats *)p; }
static inline void store(narrow *p, floats x) { *(floats *)p = x; }
static inline floats multiply_add(floats sum, ints a, ints b) { return sum + (floats)a * (floats)b; }
static inline ints pair_up(const narrow *const rows[PAIR], int at) { return (ints)load(rows[0] + at); }
#endif

const int pair = PAIR;
static const narrow nothing[CHANNELS];

static inline const narrow *tap_of(const narrow *x, const int8_t (*steps)[8], long row, long end, int tap, long width) {
  return row < end && (tap == 0 || steps[row][tap]) ? x + (row + steps[row][tap]) * width : nothing;
}

static inline floats activate(floats sum) {
  ints whole = __builtin_convertvector(sum * (1 / STEP) + 0.5f, ints), over = whole > FULL;
  return __builtin_convertvector((whole & (whole > 0) & ~over) | (FULL & over), floats) * STEP;
}

// The weights go by tap, word of inputs and output. The sums are floats if there are activations, and else narrow.
void convolve(long begin, long end, const narrow *x, const word *weight, const int8_t (*steps)[8], const float *bias,
              const int64_t *board, const narrow *gate, const void *residual, void *sums, narrow *active, long inputs) {
  for (long first = begin; first < end; first += TILE)
    for (int out = 0; out < CHANNELS; out += VECTORS * LANES) {
      floats total[TILE][VECTORS] = {0};
      for (int tap = 0; tap < TAPS; tap++) {
        // Side by side, the rows need only one register to point at them.
        word rows[TILE][CHANNELS / PAIR];
        UNROLL for (int r = 0; r < TILE; r++) {
          const narrow *from = tap_of(x, steps, first + r, end, tap, inputs);
          if (inputs == CHANNELS) memcpy(rows[r], from, CHANNELS * sizeof(narrow));
          else memcpy(rows[r], from, PLANES * sizeof(narrow));
        }
        for (long i = 0; i < inputs / PAIR; i++) {
          const ints *w = (const ints *)(weight + (tap * inputs / PAIR + i) * CHANNELS + out);
          UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++)
            total[r][v] = multiply_add(total[r][v], rows[r][i] + (ints){0}, w[v]);
        }
      }
      floats done[TILE][VECTORS];
      UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++) done[r][v] = total[r][v];
      for (long row = first; row < first + TILE && row < end; row++)
        UNROLL for (int v = 0; v < VECTORS; v++) {
          long channel = out + v * LANES, at = row * CHANNELS + channel;
          floats sum = done[row - first][v];
          if (bias) sum += *(const floats *)(bias + (board ? board[row] * CHANNELS : 0) + channel);
          if (gate) sum = (floats)((ints)sum & (load(gate + at) > 0) & (load(gate + at) < (FULL - 0.25f) * STEP));
          if (residual) sum += active ? *(const floats *)((const float *)residual + at) : load((const narrow *)residual + at);
          if (!active) store((narrow *)sums + at, sum);
          else store(active + at, activate(sum));
          if (active && sums) *(floats *)((float *)sums + at) = sum;
        }
    }
}

// The gradient goes by tap, input and output.
void correlate(long begin, long end, const narrow *x, const narrow *errors, const int8_t (*steps)[8], float *gradient, long inputs) {
  enum { DEPTH = 64 };
  word e[DEPTH][CHANNELS], in[DEPTH][CHANNELS];
  for (long first = begin; first < end; first += DEPTH * PAIR)
    for (int tap = 0; tap < TAPS; tap++) {
      for (int d = 0; d < DEPTH; d++) {
        const narrow *of_x[PAIR], *of_errors[PAIR];
        for (int p = 0; p < PAIR; p++) {
          of_x[p] = tap_of(x, steps, first + d * PAIR + p, end, tap, inputs);
          of_errors[p] = tap_of(errors, steps, first + d * PAIR + p, end, 0, CHANNELS);
        }
        for (int i = 0; i < inputs; i += LANES) *(ints *)&in[d][i] = pair_up(of_x, i);
        for (int i = 0; i < CHANNELS && tap == 0; i += LANES) *(ints *)&e[d][i] = pair_up(of_errors, i);
      }
      for (int i = 0; i < inputs; i += COLUMNS)
        for (int out = 0; out < CHANNELS; out += VECTORS * LANES) {
          floats total[COLUMNS][VECTORS] = {0};
          for (int d = 0; d < DEPTH; d++)
            UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
              total[c][v] = multiply_add(total[c][v], in[d][i + c] + (ints){0}, ((const ints *)&e[d][out])[v]);
          UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
            ((floats *)(gradient + (tap * inputs + i + c) * CHANNELS + out))[v] += total[c][v];
        }
    }
}

// Gives each board's sums and, unless highest is null, its maxima and their rows.
void pool(long begin, long end, const narrow *x, const int64_t *firsts, const int64_t *counts, floats *sums, floats *maxima, ints *highest) {
  for (long board = begin; board < end; board++)
    for (int v = 0; v < CHANNELS / LANES; v++) {
      floats sum = {0};
      ints best = {0};
      for (int cell = 0; cell < counts[board]; cell++) {
        floats value = load(x + (firsts[board] + cell) * CHANNELS + v * LANES);
        // An activation's bits sort as it does, and leave room for the number of its cell.
        ints key = ((ints)value & -1024) | (1023 - cell), better = key > best;
        sum += value, best = (key & better) | (best & ~better);
      }
      long at = board * (CHANNELS / LANES) + v;
      sums[at] = sum;
      if (highest) maxima[at] = (floats)(best & -1024), highest[at] = (int)firsts[board] + 1023 - (best & 1023);
    }
}
