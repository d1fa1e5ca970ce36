// The few vector operations that native.c needs, in AVX-512 or else AVX2.

#include <immintrin.h>
#include <stdint.h>

#if __AVX512BW__
#define LANES 16
#define ROWS 8  // of 32 sums, as many as stay in registers
#else
#define LANES 8
#define ROWS 2
#endif

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4)));

// A lane holds four bytes, of which the first operand's are unsigned, or two 16-bit numbers.
// Bytes stay within 127, so that AVX2's sum of two products cannot saturate.
typedef enum { BYTES = 4, SHORTS = 2 } Packing;

#if __AVX512BW__

static inline Ints add_products(Ints sum, Ints a, Ints b, Packing packing) {
#if __AVX512VNNI__
    if (packing == BYTES) return (Ints)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
    return (Ints)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
#else
    if (packing == SHORTS) return sum + (Ints)_mm512_madd_epi16((__m512i)a, (__m512i)b);
    return sum + (Ints)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)a, (__m512i)b), _mm512_set1_epi16(1));
#endif
}
static inline Floats larger(Floats a, Floats b) { return _mm512_max_ps(a, b); }
static inline Floats smaller(Floats a, Floats b) { return _mm512_min_ps(a, b); }
static inline Ints nearest(Floats x) { return (Ints)_mm512_cvtps_epi32(x); }
static inline Ints load_bytes(const uint8_t *at) { return (Ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((void *)at)); }
static inline void store_bytes(uint8_t *at, Ints x) { _mm_storeu_si128((void *)at, _mm512_cvtepi32_epi8((__m512i)x)); }
static inline void store_shorts(int16_t *at, Ints x) {
    _mm256_storeu_si256((void *)at, _mm512_cvtepi32_epi16((__m512i)x));
}

#else

static inline Ints add_products(Ints sum, Ints a, Ints b, Packing packing) {
    if (packing == SHORTS) return sum + (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b);
    return sum + (Ints)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)a, (__m256i)b), _mm256_set1_epi16(1));
}
static inline Floats larger(Floats a, Floats b) { return _mm256_max_ps(a, b); }
static inline Floats smaller(Floats a, Floats b) { return _mm256_min_ps(a, b); }
static inline Ints nearest(Floats x) { return (Ints)_mm256_cvtps_epi32(x); }
static inline Ints load_bytes(const uint8_t *at) { return (Ints)_mm256_cvtepu8_epi32(_mm_loadu_si64(at)); }
static inline __m128i shorts(Ints x) {
    return _mm_packs_epi32(_mm256_castsi256_si128((__m256i)x), _mm256_extracti128_si256((__m256i)x, 1));
}
static inline void store_bytes(uint8_t *at, Ints x) { _mm_storeu_si64(at, _mm_packus_epi16(shorts(x), shorts(x))); }
static inline void store_shorts(int16_t *at, Ints x) { _mm_storeu_si128((void *)at, shorts(x)); }

#endif

static inline Floats floats(Ints x) { return __builtin_convertvector(x, Floats); }
static inline Floats all(float x) { return x - (Floats){0}; }
static inline Floats where(Ints condition, Floats x) { return (Floats)(condition & (Ints)x); }
static inline Floats magnitude(Floats x) { return (Floats)((Ints)x & INT32_MAX); }
