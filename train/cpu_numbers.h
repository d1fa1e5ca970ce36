// The numbers that this processor multiplies fastest. Tensors hold narrow ones, which become operands, whose products
// add up to totals. A word holds the PAIR operands that one lane multiplies at once.
#include <stdint.h>

#ifdef __AVX512BW__
#define LANES 16
#else
#define LANES 8
#endif

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t word __attribute__((may_alias));

#ifdef __AVX512BF16__
#include <immintrin.h>
typedef uint16_t narrow;
static inline floats load(const narrow *p) { return (floats)((ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)p)) << 16); }
static inline void store(narrow *p, floats x) { _mm256_storeu_si256((void *)p, (__m256i)_mm512_cvtneps_pbh(x)); }
static inline floats multiply_add(floats sum, ints a, ints b) { return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b); }
static inline void store_two(narrow *p, floats x, floats y) { *(ints *)p = (ints)_mm512_cvtne2ps_pbh(y, x); }
static inline ints pair_up(const floats rows[2]) {
  const ints in_turn = (ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001 + 0x100000;
  return (ints)_mm512_permutexvar_epi16((__m512i)in_turn, (__m512i)_mm512_cvtne2ps_pbh(rows[1], rows[0]));
}
#else
typedef float narrow;
static inline floats load(const narrow *p) { return *(const floats *)p; }
static inline void store(narrow *p, floats x) { *(floats *)p = x; }
#endif

#if defined(__AVX2__) && !defined(__AVX512BF16__)
#include <immintrin.h>
typedef int16_t operand;
typedef ints totals;
typedef operand shorts __attribute__((vector_size(4 * LANES), aligned(2), may_alias));
#if LANES == 16
static inline ints widen(const operand *p) { return (ints)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const void *)p)); }
static inline ints pair_up(const ints rows[2]) { return (ints)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)rows[0], (__m512i)(rows[1] << 16)); }
#ifdef __AVX512VNNI__
static inline ints multiply_add(ints sum, ints a, ints b) { return (ints)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b); }
#else
static inline ints multiply_add(ints sum, ints a, ints b) { return sum + (ints)_mm512_madd_epi16((__m512i)a, (__m512i)b); }
#endif
#else
static inline ints widen(const operand *p) { return (ints)_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)p)); }
static inline ints pair_up(const ints rows[2]) { return (ints)_mm256_blend_epi16((__m256i)rows[0], (__m256i)(rows[1] << 16), 0xaa); }
static inline ints multiply_add(ints sum, ints a, ints b) { return sum + (ints)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
#endif
static inline void add_and_subtract(operand *sums, operand *differences, const operand *a, const operand *b) {
  shorts x = *(const shorts *)a, y = *(const shorts *)b;
  *(shorts *)sums = x + y, *(shorts *)differences = x - y;
}
// Rounds to whole numbers of a unit, so that none is larger than most.
static inline const operand *operands(const narrow *x, long count, float most, operand *room, float *unit) {
  int32_t bits = 0;
  for (long i = 0; i < count; i++) bits = (((const word *)x)[i] & INT32_MAX) > bits ? ((const word *)x)[i] & INT32_MAX : bits;
  *unit = ((floats)(ints){bits})[0] / most + 1e-30f;
  for (long i = 0; i < count; i++) room[i] = (int32_t)__builtin_rintf(x[i] * (1 / *unit));
  return room;
}
#else
typedef narrow operand;
typedef floats totals;
#define widen load
#ifndef __AVX512BF16__
static inline floats multiply_add(floats sum, ints a, ints b) { return sum + (floats)a * (floats)b; }
static inline void store_two(narrow *p, floats x, floats y) { store(p, x), store(p + LANES, y); }
static inline ints pair_up(const floats rows[1]) { return (ints)rows[0]; }
#endif
static inline void add_and_subtract(operand *sums, operand *differences, const operand *a, const operand *b) {
  store_two(sums, load(a) + load(b), load(a + LANES) + load(b + LANES));
  store_two(differences, load(a) - load(b), load(a + LANES) - load(b + LANES));
}
static inline const operand *operands(const narrow *x, long count, float most, operand *room, float *unit) { return *unit = 1, x; }
#endif

#define PAIR (4 / (int)sizeof(operand))
const int narrow_bytes = sizeof(narrow), operand_bytes = sizeof(operand);
