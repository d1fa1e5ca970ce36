// One source serves a GPU, where a block of threads shares a board, and a CPU, where tests run it with one thread.
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__

#define FUNCTION __device__ inline
#define EACH(i, count) for (int i = threadIdx.x; i < (count); i += blockDim.x)
#define WAIT() __syncthreads()
// Also waits. Every thread gets the same answer.
#define ANY(flag) __syncthreads_or(flag)

#else

#include <algorithm>
using std::max;
using std::min;

#define FUNCTION inline
// Backwards, so that a test notices a loop that counts on the obvious order.
#define EACH(i, count) for (int i = (count) - 1; i >= 0; i--)
#define WAIT()
#define ANY(flag) (flag)

inline int atomicAdd(int *at, int value) { return (*at += value) - value; }
inline void atomicOr(uint32_t *at, uint32_t value) { *at |= value; }
inline void atomicMin(int *at, int value) { *at = min(*at, value); }
inline void atomicMax(int *at, int value) { *at = max(*at, value); }
#define __popc __builtin_popcount

#endif

#define ALONE EACH(only, 1)
