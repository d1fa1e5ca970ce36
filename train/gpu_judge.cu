// Runs a whole network of 64 channels without leaving a multiprocessor. gpu_judge.py calls it.
// Each warp has TILES tiles of one board's cells. Activations are whole numbers, and sums are in their units.
#include "gpu_tiles.h"

constexpr int PAIRS = 32, TAPS = 7, POOLINGS = 3, FULL = 127;
constexpr int WARP_ROWS = 16 * TILES, ZERO_ROW = WARPS * WARP_ROWS, TAP_WEIGHTS = 256;

// A warp's work. A board's warps follow each other in one block.
struct Seat {
    int board, first_row, rows, first_warp, warps;
};

struct Batch {
    const Seat *seats;
    const int64_t *cells;
    const float *size_weights;
    const uint8_t *twin_plane, *planes;
    const int64_t *neighbours, *bridges;
    const uint4 *convs, *contexts;
    const float2 *biases;
    // By block: its number among the pooled ones, or -1 if it reads bridges.
    const int *context_of;
    float2 *maps, *pooled;
};

// The spare columns spread neighbouring rows over the memory's banks.
using Row = half[2 * PAIRS + 8];
// By even and odd, group of 8 outputs, and the part that a lane holds.
using Sums = float[2][4][4];

struct Shared {
    // After the zero row come each warp's poolings.
    Row active[2][ZERO_ROW + 1 + WARPS * POOLINGS];
    uint4 weights[2][(TAPS + POOLINGS) * TAP_WEIGHTS];
    float4 sums_and_maxima[WARPS][32];
};

#define METHOD __device__ __forceinline__
#define FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

struct Warp {
    Shared &s;
    const Batch &b;
    const int warp, lane;

    METHOD const Seat &seat() const { return b.seats[blockIdx.x * WARPS + warp]; }

    METHOD void copy(uint4 *to, const uint4 *from, int taps) const {
        for (int i = threadIdx.x; i < taps * TAP_WEIGHTS; i += 32 * WARPS) __pipeline_memcpy_async(to + i, from + i, 16);
    }

    METHOD void fetch(int layer) const {
        uint4 *to = s.weights[layer % 2];
        copy(to, b.convs + layer * TAPS * TAP_WEIGHTS, TAPS);
        if (int context = layer % 2 && layer < 2 * BLOCKS ? b.context_of[layer / 2] : -1; context >= 0) {
            copy(to + TAPS * TAP_WEIGHTS, b.contexts + context * POOLINGS * TAP_WEIGHTS, POOLINGS);
        }
        __pipeline_commit();
    }

    // Waits for a layer's weights and inputs, and adds its biases.
    METHOD void begin(int layer, Sums (&sums)[TILES]) const {
        FOR(n, 4) {
            float2 bias = b.biases[layer * PAIRS / 2 + 4 * n + lane % 4];
            FOR(t, TILES) FOR(i, 4) sums[t][0][n][i] += i % 2 ? bias.y : bias.x;
        }
        __pipeline_wait_prior(0);
        __syncthreads();
        if (layer <= 2 * BLOCKS) fetch(layer + 1);
    }

    // Adds one tap, given the rows of the inputs and those of their twins.
    template <int COUNT>
    METHOD void tap(Sums *sums, const Row *in, const int *rows, const int *twins, const uint4 *weights) const {
        FOR(k, 2) {
            Tile even[COUNT], odd[COUNT];
            FOR(t, COUNT) {
                const int column = 16 * k + lane / 16 * 8;
                Tile own = load_tile(in[rows[t]] + column), twin = load_tile(in[twins[t]] + PAIRS + column);
                FOR(i, 4) {
                    even[t].part[i] = __hadd2(own.part[i], twin.part[i]);
                    odd[t].part[i] = __hsub2(own.part[i], twin.part[i]);
                }
            }
            FOR(n, 4) {
                const uint4 w = weights[(4 * k + n) * 32 + lane];
                FOR(t, COUNT) multiply(sums[t][0][n], even[t], w.x, w.y), multiply(sums[t][1][n], odd[t], w.z, w.w);
            }
        }
    }

    METHOD void convolve(int layer, Sums (&sums)[TILES], const int64_t *steps) const {
        int64_t packed[TILES];
        FOR(t, TILES) packed[t] = 16 * t + lane % 16 < seat().rows ? steps[seat().first_row + 16 * t + lane % 16] : 0;
#pragma unroll 1
        for (int at = 0; at < TAPS; at++) {
            int rows[2][TILES];
            FOR(twin, 2) FOR(t, TILES) {
                int step = int8_t(packed[t] >> 8 * (twin && at ? at + (at < 4 ? 3 : -3) : at));
                rows[twin][t] = step || at == 0 ? warp * WARP_ROWS + 16 * t + lane % 16 + step : ZERO_ROW;
            }
            tap<TILES>(sums, s.active[1 - layer % 2], rows[0], rows[1], s.weights[layer % 2] + at * TAP_WEIGHTS);
        }
        FOR(t, TILES) FOR(n, 4) FOR(lower, 2) FOR(twin, 2) {
            const float *even = sums[t][0][n] + 2 * lower, *odd = sums[t][1][n] + 2 * lower, sign = twin ? -1 : 1;
            half2 x = __floats2half2_rn(even[0] + sign * odd[0], even[1] + sign * odd[1]);
            // From 1024 on, a half holds only whole numbers.
            const half2 whole = __float2half2_rn(1024);
            x = __hsub2(__hadd2(x, whole), whole);
            half *row = s.active[layer % 2][warp * WARP_ROWS + 16 * t + 8 * lower + lane / 4];
            reinterpret_cast<half2 *>(row + twin * PAIRS + 8 * n)[lane % 4] =
                __hmin2(__hmax2(x, __float2half2_rn(0)), __float2half2_rn(FULL));
        }
    }

    // Pools the warp's own rows, two channels to a lane.
    METHOD void pool_rows(const Row *in) const {
        __syncwarp();
        float4 p = {};
        const int rows = seat().rows;
#pragma unroll 8
        for (int row = 0; row < rows; row++) {
            float2 x = __half22float2(reinterpret_cast<const half2 *>(in[warp * WARP_ROWS + row])[lane]);
            p = {p.x + x.x, p.y + x.y, fmaxf(p.z, x.x), fmaxf(p.w, x.y)};
        }
        s.sums_and_maxima[warp][lane] = p;
    }

    METHOD void pool_board(float2 (&poolings)[POOLINGS]) const {
        float4 p = {};
        for (int i = 0; i < seat().warps; i++) {
            float4 x = s.sums_and_maxima[seat().first_warp + i][lane];
            p = {p.x + x.x, p.y + x.y, fmaxf(p.z, x.z), fmaxf(p.w, x.w)};
        }
        float share = 1 / float(b.cells[seat().board]), sized = share * b.size_weights[seat().board];
        poolings[0] = {p.x * share, p.y * share}, poolings[1] = {p.z, p.w}, poolings[2] = {p.x * sized, p.y * sized};
    }

    // The poolings are three more taps, the same for every row.
    METHOD void add_context(Sums (&sums)[TILES]) const {
        float2 poolings[POOLINGS];
        pool_board(poolings);
        const int first = ZERO_ROW + 1 + warp * POOLINGS;
        FOR(i, POOLINGS) reinterpret_cast<half2 *>(s.active[0][first + i])[lane] = __float22half2_rn(poolings[i]);
        __syncwarp();
        FOR(i, POOLINGS) {
            const int row = first + i;
            tap<1>(sums, s.active[0], &row, &row, s.weights[1] + (TAPS + i) * TAP_WEIGHTS);
        }
        FOR(t, TILES) FOR(odd, 2) FOR(n, 4) FOR(i, 4) sums[t][odd][n][i] = sums[0][odd][n][i];
    }

    METHOD void read_planes() const {
        const uint8_t *planes = b.planes + seat().first_row * PAIRS;
        const int twin = b.twin_plane[lane], rows = seat().rows;
        FOR(row, WARP_ROWS) {
            half *to = s.active[1][warp * WARP_ROWS + row];
            to[lane] = __int2half_rn(row < rows ? planes[row * PAIRS + lane] : 0);
            to[PAIRS + lane] = __int2half_rn(row < rows ? planes[row * PAIRS + twin] : 0);
        }
        if (warp < 2) reinterpret_cast<half2 *>(s.active[warp][ZERO_ROW])[lane] = __float2half2_rn(0);
    }

    METHOD void run() const {
        fetch(0);
        read_planes();
        Sums trunk[TILES] = {};
        for (int layer = 0;; layer += 2) {
            begin(layer, trunk);
            convolve(layer, trunk, b.neighbours);
            const bool last = layer == 2 * BLOCKS, pooled = !last && b.context_of[layer / 2] >= 0;
            if (pooled) pool_rows(s.active[0]);
            Sums inner[TILES] = {};
            begin(layer + 1, inner);
            if (pooled) add_context(inner);
            convolve(layer + 1, inner, pooled || last ? b.neighbours : b.bridges);
            if (last) return finish(inner);
        }
    }

    METHOD void finish(Sums (&heads)[TILES]) const {
        FOR(t, TILES) FOR(lower, 2) {
            const int row = 16 * t + 8 * lower + lane / 4;
            const float *maps = heads[t][0][0] + 2 * lower;
            if (lane % 4 == 0 && row < seat().rows) b.maps[seat().first_row + row] = {maps[0], maps[1]};
        }
        pool_rows(s.active[1]);
        __syncthreads();
        float2 poolings[POOLINGS];
        pool_board(poolings);
        if (seat().rows == 0 || seat().first_warp != warp) return;
        FOR(i, POOLINGS) b.pooled[(seat().board * POOLINGS + i) * PAIRS + lane] = poolings[i];
    }
};

__global__ void __launch_bounds__(32 * WARPS, 1) judge(const Batch b) {
    extern __shared__ Shared shared[];
    Warp{shared[0], b, int(threadIdx.x / 32), int(threadIdx.x % 32)}.run();
}

extern "C" int launch(const Batch *b, int blocks, cudaStream_t stream) {
    static const cudaError_t refused =
        cudaFuncSetAttribute(judge, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    if (refused) return refused;
    judge<<<blocks, 32 * WARPS, sizeof(Shared), stream>>>(*b);
    return cudaGetLastError();
}
