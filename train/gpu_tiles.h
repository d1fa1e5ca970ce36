// The tensor cores' instructions. A tile is 16 rows of 16 halves, spread over a warp's lanes.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cstdint>

struct Tile {
    half2 part[4];
};

// Lane l names eight halves: those of row l % 16, from column l / 16 * 8.
__device__ inline Tile load_tile(const half *from) {
    Tile tile;
    uint32_t *t = reinterpret_cast<uint32_t *>(tile.part);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(t[0]), "=r"(t[1]), "=r"(t[2]), "=r"(t[3])
                 : "r"(uint32_t(__cvta_generic_to_shared(from)))
                 : "memory");
    return tile;
}

// Adds the product with the weights of 8 outputs. Lane l gives those of output l / 4 for inputs l % 4 * 2 and the next,
// and for the two that are 8 further on. It holds the sums of rows l / 4 and 8 more, for outputs l % 4 * 2 and the next.
__device__ inline void multiply(float (&sums)[4], const Tile &tile, uint32_t low, uint32_t high) {
    const uint32_t *t = reinterpret_cast<const uint32_t *>(tile.part);
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(t[0]), "r"(t[1]), "r"(t[2]), "r"(t[3]), "r"(low), "r"(high));
}
