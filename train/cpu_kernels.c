// The kernels of gpu_kernels.py, for a CPU. Each takes a range of rows or boards, so that threads can share a call.
#include "cpu_numbers.h"

#define TAPS 7
#define FULL 127
#define STEP (6.0f / FULL)
#define HALF (CHANNELS / 2)

// A tile's sums fill most of the registers.
#define VECTORS 2
#define TILE 6
// Whether a tile has room for even and odd outputs at once.
#define SIDES (LANES / 8)
#define COLUMNS (LANES == 16 ? 8 : 4)
#define UNROLL _Pragma("GCC unroll 16")
// Rows whose operands share a unit, and the furthest that a tap can lie outside them.
#define STRETCH 96
#define REACH 128

static const operand nothing[CHANNELS];
typedef operand room[(STRETCH + 2 * REACH) * CHANNELS];

// Gives x as operands, but only the rows that the taps of one stretch read.
static inline const operand *stretch(const narrow *x, const int8_t (*steps)[8], long first, long end, long width, float most, room to, float *unit) {
  long low = first, high = first;
  for (long row = first; row < first + STRETCH && row < end; row++)
    for (int tap = 0; tap < TAPS; tap++) {
      long read = row + steps[row][tap];
      low = read < low ? read : low, high = read > high ? read : high;
    }
  return operands(x + low * width, (high + 1 - low) * width, most, to, unit) - low * width;
}

static inline const operand *tap_of(const operand *x, const int8_t (*steps)[8], long row, long end, int tap, long width) {
  return row < end && (tap == 0 || steps[row][tap]) ? x + (row + steps[row][tap]) * width : nothing;
}

static inline floats activate(floats sum) {
  ints whole = __builtin_convertvector(sum * (1 / STEP) + 0.5f, ints), over = whole > FULL;
  return __builtin_convertvector((whole & (whole > 0) & ~over) | (FULL & over), floats) * STEP;
}

// Gives half a row's inputs at a tap, and their twins at the opposite one.
static inline void twins(const operand *both[2], const operand *x, const int8_t (*steps)[8], long row, long end, int tap, long pairs) {
  both[0] = tap_of(x, steps, row, end, tap, 2 * pairs);
  both[1] = tap_of(x, steps, row, end, tap ? (tap + 2) % 6 + 1 : 0, 2 * pairs) + pairs;
}

// The weights go by tap, word of inputs and output, the even outputs first, and each output's have a unit.
// The sums are floats if there are activations, and else narrow.
void convolve(long begin, long end, const narrow *inputs, const word *weight, const float *units, const int8_t (*steps)[8], const float *bias,
              const int64_t *board, const narrow *gate, const void *residual, void *sums, narrow *active, long pairs) {
  _Alignas(64) room rounded;
  const operand *x = 0;
  float unit;
  for (long first = begin; first < end; first += TILE) {
    if ((first - begin) % STRETCH == 0) x = stretch(inputs, steps, first, end, 2 * pairs, INT16_MAX / 2, rounded, &unit);
    _Alignas(64) word rows[TILE][2][TAPS * HALF / PAIR];
    for (int r = 0; r < TILE; r++)
      UNROLL for (int tap = 0; tap < TAPS; tap++) {
        const operand *both[2];
        twins(both, x, steps, first + r, end, tap, pairs);
        for (int i = 0; i < pairs; i += 2 * LANES)
          add_and_subtract((operand *)rows[r][0] + tap * pairs + i, (operand *)rows[r][1] + tap * pairs + i, both[0] + i, both[1] + i);
      }
    for (int out = 0; out < HALF; out += VECTORS * LANES) {
      totals total[TILE][2][VECTORS] = {0};
      UNROLL for (int side = 0; side < 2; side += SIDES)
        for (long i = 0; i < TAPS * pairs / PAIR; i++)
          UNROLL for (int odd = side; odd < side + SIDES; odd++) {
            const ints *w = (const ints *)(weight + i * CHANNELS + odd * HALF + out);
            UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++)
              total[r][odd][v] = multiply_add(total[r][odd][v], rows[r][odd][i] + (ints){0}, w[v]);
          }
      floats done[TILE][2][VECTORS];
      UNROLL for (int r = 0; r < TILE; r++) UNROLL for (int v = 0; v < VECTORS; v++) {
        floats even = __builtin_convertvector(total[r][0][v], floats) * (unit * ((const floats *)(units + out))[v]);
        floats odd = __builtin_convertvector(total[r][1][v], floats) * (unit * ((const floats *)(units + HALF + out))[v]);
        done[r][0][v] = even + odd, done[r][1][v] = even - odd;
      }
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
static inline void fold(word (*to)[HALF], const operand *x, const int8_t (*steps)[8], long row, long end, int tap, long pairs) {
  const operand *both[PAIR][2];
  for (int p = 0; p < PAIR; p++) twins(both[p], x, steps, row + p, end, tap, pairs);
  for (int i = 0; i < pairs; i += LANES) {
    totals even[PAIR], odd[PAIR];
    for (int p = 0; p < PAIR; p++) even[p] = widen(both[p][0] + i) + widen(both[p][1] + i), odd[p] = widen(both[p][0] + i) - widen(both[p][1] + i);
    *(ints *)&to[0][i] = pair_up(even), *(ints *)&to[1][i] = pair_up(odd);
  }
}

// The gradient goes by tap, input and output.
void correlate(long begin, long end, const narrow *inputs, const narrow *errors, const int8_t (*steps)[8], float *gradient, long pairs) {
  enum { DEPTH = STRETCH / PAIR };
  _Alignas(64) word e[DEPTH][2][HALF], in[DEPTH][2][HALF];
  for (long first = begin; first < end; first += STRETCH) {
    _Alignas(64) room rounded;
    float error_unit, unit;
    // A stretch's products of sums of two such numbers fit a total.
    const operand *x = operands(errors + first * CHANNELS, (end - first < STRETCH ? end - first : STRETCH) * CHANNELS, 4095, rounded, &error_unit);
    for (int d = 0; d < DEPTH; d++) fold(e[d], x - first * CHANNELS, steps, first + d * PAIR, end, 0, HALF);
    x = stretch(inputs, steps, first, end, 2 * pairs, 1023, rounded, &unit);
    for (int tap = 0; tap < TAPS; tap++) {
      for (int d = 0; d < DEPTH; d++) fold(in[d], x, steps, first + d * PAIR, end, tap, pairs);
      for (int odd = 0; odd < 2; odd++)
        for (int i = 0; i < pairs; i += COLUMNS)
          for (int out = 0; out < HALF; out += VECTORS * LANES) {
            totals total[COLUMNS][VECTORS] = {0};
            for (int d = 0; d < DEPTH; d++)
              UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
                total[c][v] = multiply_add(total[c][v], in[d][odd][i + c] + (ints){0}, ((const ints *)&e[d][odd][out])[v]);
            UNROLL for (int c = 0; c < COLUMNS; c++) UNROLL for (int v = 0; v < VECTORS; v++)
              ((floats *)(gradient + (tap * pairs + i + c) * CHANNELS + odd * HALF + out))[v] += __builtin_convertvector(total[c][v], floats) * (unit * error_unit);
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
