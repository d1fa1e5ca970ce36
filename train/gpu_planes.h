// The network's inputs, byte for byte as internal/nn/features makes them. That package explains each.
#include "gpu_threads.h"

enum { EMPTY, OWN, THEIRS, OUTSIDE };
enum { TOP, BOTTOM, LEFT, RIGHT, EDGES };
constexpr int FULL = 127, FAR = 31, LANES = 256, WORDS = LANES / 32, GROUPS = EDGES + POINTS, NONE = -1, CELL = EDGES;

// A kind of board as one colour sees it, with a ring of points around the cells.
struct View {
    int columns, rows, cells;
    int blank[POINTS];  // an edge, CELL or NONE
    // By cell: its point, its place in a Position, and the four planes that depend on the shape alone.
    int point[CELLS], place[CELLS];
    uint32_t fixed[CELLS];
};

struct alignas(16) Planes {
    uint8_t of[32];
};

struct Encoder {
    union {
        // By edge and group: how many liberties are measured, in units of HIT, plus the sum of their points.
        struct {
            int hits[EDGES][GROUPS];
            uint8_t to[EDGES][GROUPS];
        } groups;
        // The spare word spreads neighbouring points over the memory's banks.
        uint32_t reached[POINTS][EDGES * WORDS + 1];
    };
    uint32_t won[WORDS];
    int threats[2], shortest[2], most_pivotal;
    // A group is named by its edge, or else by EDGES plus its first point.
    int16_t group[POINTS], nearby[POINTS][2][3];
    // Twice a row of the coins, plus 1 for their opposites. Row 0 is all zeros.
    int16_t coin[POINTS], pivotal[CELLS];
    uint8_t holds[POINTS], to[EDGES][POINTS], bridges[POINTS], paired[POINTS], reach[CELLS][6];
};

FUNCTION int around(const View &v, int direction) {
    int stride = v.columns + 2, step = direction % 3 == 0 ? 1 : stride + 1 - direction % 3;
    return direction % 6 < 3 ? step : -step;
}

FUNCTION bool touches(const View &v, int point, int edge) {
    bool found = false;
    for (int d = 0; d < 6; d++) found |= v.blank[point + around(v, d)] == edge;
    return found;
}

FUNCTION void find_groups(Encoder &e, const View &v) {
    for (bool changed = true; ANY(changed);) {
        changed = false;
        EACH(i, v.cells) {
            int point = v.point[i], least = e.group[point];
            if (e.holds[point] == EMPTY) continue;
            for (int d = 0; d < 6; d++) {
                int next = point + around(v, d);
                if (e.holds[next] == e.holds[point]) least = min(least, int(e.group[next]));
            }
            if (least >= EDGES) least = e.group[least - EDGES];
            changed |= least != e.group[point];
            e.group[point] = least;
        }
    }
}

// Lists the groups next to each empty cell. Gives the side that connects within two moves, or EMPTY.
FUNCTION int find_winner(Encoder &e, const View &v) {
    bool connected[2] = {};
    EACH(i, v.cells) {
        int point = v.point[i];
        for (int side = 0; side < 2; side++) {
            int16_t *near = e.nearby[point][side];
            int count = 0, ends = 0;
            near[0] = near[1] = near[2] = NONE;
            for (int d = 0; d < 6 && e.holds[point] == EMPTY; d++) {
                int next = point + around(v, d), group = e.group[next];
                if (e.holds[next] != OWN + side || group == near[0] || group == near[1] || group == near[2]) continue;
                near[count++] = group;
                ends += group < EDGES;
            }
            if (ends == 2) atomicAdd(&e.threats[side], 1);
            connected[side] |= e.group[point] == 2 * side && touches(v, point, 2 * side + 1);
        }
    }
    if (ANY(connected[1])) return THEIRS;
    return ANY(connected[0] || e.threats[0] > 0) ? OWN : ANY(e.threats[1] > 1) ? THEIRS : EMPTY;
}

constexpr int HIT = 1 << 20;

// Whether two different neighbours of an empty point are nearer to the edge than this.
FUNCTION bool is_reached(const Encoder &e, const View &v, int edge, int point, int distance) {
    int count = 0, last = NONE;
    for (int d = 0; d < 6; d++) {
        int next = point + around(v, d);
        if (e.to[edge][next] < distance) count++, last = next;
    }
    for (int group : e.nearby[point][edge / 2]) {
        int hits = group == NONE ? 0 : e.groups.hits[edge][group];
        if (hits >= HIT && hits != HIT + last) count += hits / HIT, last = hits % HIT;
    }
    return count > 1;
}

FUNCTION void measure_distances(Encoder &e, const View &v) {
    EACH(group, GROUPS) for (int edge = 0; edge < EDGES; edge++) {
        e.groups.hits[edge][group] = group == edge ? 2 * HIT : 0;
        e.groups.to[edge][group] = group == edge ? 0 : FAR;
        if (group < POINTS) e.to[edge][group] = FAR;
    }
    WAIT();
    for (int distance = 1; distance < FAR; distance++) {
        bool found = false;
        EACH(k, EDGES * v.cells) {
            int point = v.point[k / EDGES], edge = k % EDGES;
            if (e.holds[point] == EMPTY && e.to[edge][point] == FAR && is_reached(e, v, edge, point, distance)) {
                e.to[edge][point] = distance;
                found = true;
            }
        }
        if (!ANY(found)) break;
        EACH(k, EDGES * v.cells) {
            int point = v.point[k / EDGES], edge = k % EDGES;
            if (e.to[edge][point] != distance) continue;
            for (int group : e.nearby[point][edge / 2]) {
                if (group != NONE && atomicAdd(&e.groups.hits[edge][group], HIT + point) / HIT == 1) {
                    e.groups.to[edge][group] = distance;
                }
            }
        }
        WAIT();
    }
    EACH(k, EDGES * v.cells) {
        int point = v.point[k / EDGES], edge = k % EDGES;
        if (e.holds[point] == OWN + edge / 2) e.to[edge][point] = e.groups.to[edge][e.group[point]];
    }
    WAIT();
}

// Gives each cell its coins, and the two cells of a bridge opposite ones.
FUNCTION void deal_coins(Encoder &e, const View &v) {
    EACH(i, v.cells) {
        int point = v.point[i], holds = e.holds[point], bridges = 0;
        for (int d = 0; d < 3 && holds == EMPTY; d++) {
            int a = point + around(v, d + 5), b = point + around(v, d + 1), side = e.holds[a];
            bool apart = (side == OWN || side == THEIRS) && side == e.holds[b] && e.group[a] != e.group[b];
            if (apart && e.holds[point + around(v, d)] == EMPTY) bridges |= side << 2 * d;
        }
        e.bridges[i] = bridges;
        e.paired[point] = EMPTY;
        e.coin[point] = holds == EMPTY ? 2 * point : holds == OWN;
    }
    WAIT();
    ALONE for (int i = 0; i < v.cells; i++) {
        for (int d = 0, bridges = e.bridges[i]; bridges; d++, bridges >>= 2) {
            int point = v.point[i], partner = point + around(v, d);
            if (bridges % 4 == EMPTY || e.paired[point] || e.paired[partner]) continue;
            e.paired[point] = e.paired[partner] = bridges % 4;
            e.coin[partner] = 2 * point + 1;
        }
    }
    WAIT();
}

// Sweeps the board forwards and backwards in turn. Cells with the same x + 2y do not depend on each other.
FUNCTION void flood(Encoder &e, const View &v, const uint32_t *coins) {
    const int columns = v.columns, rows = v.rows, stride = columns + 2, width = EDGES * WORDS;
    const int fronts = columns + 2 * rows - 2;
    EACH(k, stride * (rows + 2) * width) {
        e.reached[k / width][k % width] = -(v.blank[k / width] == k % width / WORDS);
    }
    WAIT();
    for (int pass = 0; pass < max(columns, rows) + 2; pass++) {
        bool grew = false;
        const int back = pass % 2 ? 1 : -1;
        for (int n = 0; n < fronts; n++) {
            const int front = pass % 2 ? fronts - 1 - n : n;
            const int first = max(front - columns + 2, 0) / 2, last = min(front / 2, rows - 1);
            EACH(k, (last - first + 1) * width) {
                int y = first + k / width, point = (y + 1) * stride + front - 2 * y + 1, word = k % width;
                if (v.blank[point] != CELL) continue;
                uint32_t ours = coins[e.coin[point] / 2 * WORDS + word % WORDS];
                ours ^= -((e.coin[point] ^ word / (2 * WORDS)) & 1);
                uint32_t near = e.reached[point + back][word] | e.reached[point + back * stride][word] |
                                e.reached[point + back * (stride - 1)][word];
                uint32_t added = near & ours & ~e.reached[point][word];
                e.reached[point][word] |= added;
                grew |= added != 0;
            }
            WAIT();
        }
        if (!ANY(grew) && pass > 0) break;
    }
}

FUNCTION void tally(Encoder &e, const View &v) {
    EACH(i, v.cells) {
        int point = v.point[i], counts[7] = {};
        bool at_bottom = touches(v, point, BOTTOM);
        for (int word = 0; word < WORDS; word++) {
            uint32_t near[7] = {};
            for (int d = 0; d < 6; d++) {
                const uint32_t *next = e.reached[point + around(v, d)] + word;
                for (int edge = 0; edge < EDGES; edge++) near[edge] |= next[edge * WORDS];
            }
            near[4] = near[TOP] & near[BOTTOM], near[5] = near[LEFT] & near[RIGHT], near[6] = near[4] & near[5];
            for (int j = 0; j < 7; j++) counts[j] += __popc(near[j]);
            if (at_bottom) atomicOr(&e.won[word], e.reached[point][TOP * WORDS + word]);
        }
        for (int j = 0; j < 6; j++) e.reach[i][j] = counts[j] * FULL / LANES;
        e.pivotal[i] = counts[6];
        if (e.holds[point] != EMPTY) continue;
        atomicMax(&e.most_pivotal, counts[6]);
        for (int side = 0; side < 2; side++) {
            atomicMin(&e.shortest[side], e.to[2 * side][point] + e.to[2 * side + 1][point]);
        }
    }
    WAIT();
}

FUNCTION Planes planes_of(const Encoder &e, const View &v, int i) {
    const int point = v.point[i];
    Planes p = {};
    int won = 0;
    for (uint32_t word : e.won) won += __popc(word);
    for (int j = 0; j < 3; j++) p.of[j] = FULL * (e.holds[point] == j);
    for (int j = 0; j < 4; j++) p.of[3 + j] = v.fixed[i] >> 8 * j;
    for (int edge = 0; edge < EDGES; edge++) {
        int distance = e.to[edge][point];
        p.of[7 + edge] = distance == 0 ? FULL : distance == 1 ? 64 : 0;
        p.of[11 + edge] = distance < FAR ? 4 * FULL / (4 + distance) : 0;
    }
    for (int side = 0; side < 2; side++) {
        int a = e.to[2 * side][point], b = e.to[2 * side + 1][point], detour = a + b - e.shortest[side];
        const int16_t *near = e.nearby[point][side];
        int route = detour <= 0 ? FULL : detour == 1 ? 88 : detour == 2 ? 56 : detour == 3 ? 32 : detour == 4 ? 14 : 0;
        p.of[15 + side] = max(a, b) < FAR ? route : 0;
        p.of[27 + side] = FULL * (e.paired[point] == OWN + side);
        p.of[29 + side] = near[2] != NONE ? FULL : near[1] != NONE ? 100 : near[0] != NONE ? 32 : 0;
    }
    p.of[17] = 64 + 12 * min(max(e.shortest[1] - e.shortest[0], -5), 5);
    for (int j = 0; j < 6; j++) p.of[18 + j] = e.reach[i][j];
    p.of[24] = FULL * sqrt(e.pivotal[i] / double(LANES));
    p.of[25] = min(int(int64_t(e.pivotal[i]) * ((FULL << 16) / e.most_pivotal) >> 16), int(FULL));
    p.of[26] = won * FULL / LANES;
    return p;
}

// The number of moves, and by Black's cells the move that took each, from 1.
struct Position {
    int16_t moves, taken_by[CELLS];
};

// Writes the planes. If a side connects within two moves it gives that side instead, and otherwise EMPTY.
FUNCTION int encode(Encoder &e, const View &v, const Position &position, const uint32_t *coins, Planes *out) {
    EACH(point, POINTS) {
        int edge = v.blank[point];
        e.holds[point] = edge == NONE || edge == CELL ? OUTSIDE : OWN + edge / 2;
        e.group[point] = edge == NONE || edge == CELL ? EDGES + point : edge;
    }
    EACH(word, WORDS) e.won[word] = 0;
    ALONE e.threats[0] = e.threats[1] = 0, e.shortest[0] = e.shortest[1] = FAR, e.most_pivotal = 1;
    WAIT();
    EACH(i, v.cells) {
        int move = position.taken_by[v.place[i]];
        e.holds[v.point[i]] = move == 0 ? EMPTY : (position.moves - move) % 2 ? OWN : THEIRS;
    }
    find_groups(e, v);
    if (int winner = find_winner(e, v)) return winner;
    measure_distances(e, v);
    deal_coins(e, v);
    flood(e, v, coins);
    tally(e, v);
    EACH(i, v.cells) out[i] = planes_of(e, v, i);
    WAIT();
    return EMPTY;
}
