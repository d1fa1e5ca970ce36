// The kernels of gpu_kernels.py, for a CPU. Each takes a range of rows or boards, so that threads can share a call.
#include <stdint.h>
#include <string.h>

#define TAPS 7
#define FULL 127
#define STEP (6.0f / FULL)
#define HALF (CHANNELS / 2)

#ifdef __AVX512F__
#define LANES 16
#else
#define LANES 8
#endif
// A tile's sums fill most of the registers.
#define VECTORS 2
#define TILE 6
// Whether a tile has room for even and odd outputs at once.
#define SIDES (LANES / 8)
#define COLUMNS (LANES == 16 ? 8 : 4)
#define UNROLL _Pragma("GCC unroll 16")

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
// A word holds the PAIR narrow numbers that one lane multiplies at once.
typedef int32_t word __attribute__((may_alias));

#ifdef __AVX512BF16__
#include <immintrin.h>
#define PAIR 2
typedef uint16_t narrow;
static inline floats load(const narrow *p) { return (floats)((ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)p)) << 16); }
static inline void store(narrow *p, floats x) { _mm256_storeu_si256((void *)p, (__m256i)_mm512_cvtneps_pbh(x)); }
static inline floats multiply_add(floats sum, ints a, ints b) { return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b); }
static inline void store_two(narrow *p, floats x, floats y) { *(ints *)p = (ints)_mm512_cvtne2ps_pbh(y, x); }
static inline ints pair_up(const floats rows[PAIR]) {
  const ints in_turn = (ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001 + 0x100000;
  return (ints)_mm512_permutexvar_epi16((__m512i)in_turn, (__m512i)_mm512_cvtne2ps_pbh(rows[1], rows[0]));
}
#else
#define PAIR 1
typedef float narrow;
static inline floats load(const narrow *p) { return *(const floats *)p; }
static inline void store(narrow *p, floats x) { *(floats *)p = x; }
static inline floats multiply_add(floats sum, ints a, ints b) { return sum + (floats)a * (floats)b; }
static inline void store_two(narrow *p, floats x, floats y) { store(p, x), store(p + LANES, y); }
static inline ints pair_up(const floats rows[PAIR]) { return (ints)rows[0]; }
#endif

#ifdef __GLIBC__
#include <malloc.h>
// Each step frees its activations. Taking such blocks anew from the system costs a tenth of the time.
__attribute__((constructor)) static void keep_memory(void) { mallopt(M_ARENA_MAX, 1), mallopt(M_MMAP_MAX, 0), mallopt(M_TRIM_THRESHOLD, -1); }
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

// Gives half a row's inputs at a tap, and their twins at the opposite one.
static inline void twins(const narrow *both[2], const narrow *x, const int8_t (*steps)[8], long row, long end, int tap, long pairs) {
  both[0] = tap_of(x, steps, row, end, tap, 2 * pairs);
  both[1] = tap_of(x, steps, row, end, tap ? (tap + 2) % 6 + 1 : 0, 2 * pairs) + pairs;
}

// The weights go by tap, word of inputs and output, the even outputs first. The sums are floats if there are activations, and else narrow.
void convolve(long begin, long end, const narrow *x, const word *weight, const int8_t (*steps)[8], const float *bias,
              const int64_t *board, const narrow *gate, const void *residual, void *sums, narrow *active, long pairs) {
  for (long first = begin; first < end; first += TILE) {
    word rows[TILE][2][TAPS * HALF / PAIR];
    for (int r = 0; r < TILE; r++)
      UNROLL for (int tap = 0; tap < TAPS; tap++) {
        const narrow *both[2];
        twins(both, x, steps, first + r, end, tap, pairs);
        for (int i = 0; i < pairs; i += 2 * LANES) {
          floats a[2] = {load(both[0] + i), load(both[0] + i + LANES)}, b[2] = {load(both[1] + i), load(both[1] + i + LANES)};
          store_two((narrow *)rows[r][0] + tap * pairs + i, a[0] + b[0], a[1] + b[1]);
          store_two((narrow *)rows[r][1] + tap * pairs + i, a[0] - b[0], a[1] - b[1]);
        }
      }
    for (int out = 0; out < HALF; out += VECTORS * LANES) {
      floats total[TILE][2][VECTORS] = {0};
      UNROLL for (int side = 0; side < 2; side += SIDES)
        for (long i = 0; i < TAPS * pairs / PAIR; i++)
          UNROLL for (int odd = side; odd < side + SIDES; odd++) {
            const ints *w = (const ints *)(weight + i * CHANNELS + odd * HALF + out);
            UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++)
              total[r][odd][v] = multiply_add(total[r][odd][v], rows[r][odd][i] + (ints){0}, w[v]);
          }
      floats done[TILE][2][VECTORS];
      UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++)
        done[r][0][v] = total[r][0][v] + total[r][1][v], done[r][1][v] = total[r][0][v] - total[r][1][v];
      for (long row = first; row < first + TILE && row < end; row++)
        UNROLL for (int twin = 0; twin < 2; twin++) UNROLL for (int v = 0; v < VECTORS; v++) {
          long channel = twin * HALF + out + v * LANES, at = row * CHANNELS + channel;
          floats sum = done[row - first][twin][v];
          if (bias) sum += *(const floats *)(bias + (board ? board[row] * CHANNELS : 0) + channel);
          if (gate) sum = (floats)((ints)sum & (load(gate + at) > 0) & (load(gate + at) < (FULL - 0.25f) * STEP));
          if (residual) sum += active ? *(const floats *)((const float *)residual + at) : load((const narrow *)residual + at);
          if (!active) store((narrow *)sums + at, sum);
          else store(active + at, activate(sum));
          if (active && sums) *(floats *)((float *)sums + at) = sum;
        }
    }
  }
}

// Writes the sums and the differences of a word's worth of rows, with a row to each part of a word.
static inline void fold(word (*to)[HALF], const narrow *x, const int8_t (*steps)[8], long row, long end, int tap, long pairs) {
  const narrow *both[PAIR][2];
  for (int p = 0; p < PAIR; p++) twins(both[p], x, steps, row + p, end, tap, pairs);
  for (int i = 0; i < pairs; i += LANES) {
    floats even[PAIR], odd[PAIR];
    for (int p = 0; p < PAIR; p++) even[p] = load(both[p][0] + i) + load(both[p][1] + i), odd[p] = load(both[p][0] + i) - load(both[p][1] + i);
    *(ints *)&to[0][i] = pair_up(even), *(ints *)&to[1][i] = pair_up(odd);
  }
}

// The gradient goes by tap, input and output.
void correlate(long begin, long end, const narrow *x, const narrow *errors, const int8_t (*steps)[8], float *gradient, long pairs) {
  enum { DEPTH = 48 };
  word e[DEPTH][2][HALF], in[DEPTH][2][HALF];
  for (long first = begin; first < end; first += DEPTH * PAIR) {
    for (int d = 0; d < DEPTH; d++) fold(e[d], errors, steps, first + d * PAIR, end, 0, HALF);
    for (int tap = 0; tap < TAPS; tap++) {
      for (int d = 0; d < DEPTH; d++) fold(in[d], x, steps, first + d * PAIR, end, tap, pairs);
      for (int odd = 0; odd < 2; odd++)
        for (int i = 0; i < pairs; i += COLUMNS)
          for (int out = 0; out < HALF; out += VECTORS * LANES) {
            floats total[COLUMNS][VECTORS] = {0};
            for (int d = 0; d < DEPTH; d++)
              UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
                total[c][v] = multiply_add(total[c][v], in[d][odd][i + c] + (ints){0}, ((const ints *)&e[d][odd][out])[v]);
            UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
              ((floats *)(gradient + (tap * pairs + i + c) * CHANNELS + odd * HALF + out))[v] += total[c][v];
          }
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
