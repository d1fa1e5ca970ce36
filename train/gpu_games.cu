// Plays moves and starts games by the rules of farm/game.go, which explains the constants. gpu_games.py calls it.
#include "gpu_planes.h"

enum { GOES_ON, WON, LOST, DROPPED };
constexpr float SURE = 0.96f, DROP_CHANCE = 0.3f, PLAYED_OUT_SHARE = 0.1f, FORK_SHARE = 0.3f;
constexpr int FORK_REACH = 10;

struct Game {
    uint64_t random;
    float expected, surprise;
    int16_t start, surprise_at, played_out;
};
static_assert(sizeof(Game) == 24);

struct Move {
    float cell, before, after;
};

// All but the views and the coins go by board.
struct Batch {
    const View (*views)[2];
    const uint32_t *coins;
    const int64_t *kind, *first_row;
    Position *positions;
    // A negative cell is no move.
    const Move *moves;
    // Without these, a position stays as the move leaves it.
    Game *games;
    Planes *planes;
    float *white_to_play, *sequels;
};

struct Table {
    Encoder encoder;
    Position position;
};

// SplitMix64.
FUNCTION float uniform(Game &g) {
    uint64_t z = g.random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return float(z >> 41) / (1 << 23);
}

FUNCTION int below(Game &g, int count) { return int(uniform(g) * count); }

FUNCTION bool plays_on(Game &g, const Move &move, int moves) {
    if (!g.played_out && max(move.before, 1 - move.before) > SURE && uniform(g) < DROP_CHANCE) return false;
    float off = fabsf(move.before - g.expected);
    if (moves > g.start && off > g.surprise) g.surprise = off, g.surprise_at = moves;
    g.expected = 1 - move.after;
    return true;
}

FUNCTION int random_stones(Game &g, int cells) {
    float chance = uniform(g);
    return chance < 0.04f ? 0 : chance < 0.68f ? 1 : 2 + below(g, chance < 0.92f ? 3 : cells / 8);
}

FUNCTION void restart(Game &g, Position &p, int cells) {
    bool forks = g.surprise > 0 && uniform(g) < FORK_SHARE;
    p.moves = forks ? max(g.surprise_at - 1 - below(g, FORK_REACH), 0) : 0;
    for (int i = 0; i < cells; i++) {
        if (p.taken_by[i] > p.moves) p.taken_by[i] = 0;
    }
    for (int stones = forks ? 0 : random_stones(g, cells); p.moves < stones;) {
        int16_t &cell = p.taken_by[below(g, cells)];
        if (cell == 0) cell = ++p.moves;
    }
    g.start = p.moves, g.surprise = 0, g.played_out = uniform(g) < PLAYED_OUT_SHARE;
}

// Gives what the position is to the player who made its last move.
FUNCTION int show(Table &t, const Batch &b, int board) {
    WAIT();
    const View &v = b.views[b.kind[board]][t.position.moves % 2];
    int winner = encode(t.encoder, v, t.position, b.coins, b.planes + b.first_row[board]);
    return winner == EMPTY ? GOES_ON : winner == THEIRS ? WON : LOST;
}

FUNCTION void advance(Table &t, const Batch &b, int board) {
    const View *views = b.views[b.kind[board]];
    Position &p = t.position, &kept = b.positions[board];
    EACH(i, CELLS) p.taken_by[i] = kept.taken_by[i];
    WAIT();
    bool played = false;
    ALONE {
        const Move move = b.moves[board];
        played = move.cell >= 0 && (!b.games || plays_on(b.games[board], move, kept.moves));
        p.moves = kept.moves + played;
        if (played) p.taken_by[views[kept.moves % 2].place[int(move.cell)]] = p.moves;
    }
    const int sequel = ANY(played) || !b.games ? show(t, b, board) : DROPPED;
    for (int now = sequel; b.games && now != GOES_ON; now = show(t, b, board)) {
        ALONE restart(b.games[board], p, views[0].cells);
    }
    EACH(i, CELLS) kept.taken_by[i] = p.taken_by[i];
    ALONE kept.moves = p.moves, b.white_to_play[board] = p.moves % 2, b.sequels[board] = sequel;
}

#ifdef __CUDACC__

constexpr int THREADS = 384;

__global__ void __launch_bounds__(THREADS, 3) advance_each(Batch b) {
    extern __shared__ Table table[];
    // The largest boards come last, and are best not left to the end.
    advance(table[0], b, gridDim.x - 1 - blockIdx.x);
}

extern "C" int launch(const Batch *b, int boards, cudaStream_t stream) {
    static const cudaError_t refused =
        cudaFuncSetAttribute(advance_each, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Table));
    if (refused) return refused;
    advance_each<<<boards, THREADS, sizeof(Table), stream>>>(*b);
    return cudaGetLastError();
}

#else

extern "C" int launch(const Batch *b, int boards, void *) {
    Table table;
    for (int board = 0; board < boards; board++) advance(table, *b, board);
    return 0;
}

#endif
