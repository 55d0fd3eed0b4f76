// Points, sets of them, and what self-play and learning both know of a board.
#pragma once

#include "warp.h"

// A point is `SIDE * y + x`, whatever the size of its board.
constexpr int SIDE = 20, AREA = SIDE * SIDE, NOWHERE = AREA;
// With a border of silent points, for the policy's filter.
constexpr int PADDED_SIDE = SIDE + 2, PADDED_AREA = PADDED_SIDE * PADDED_SIDE;
constexpr int REACH = 5, TILE_SIDE = 5, TILES = 16;
constexpr int BLACK = 0, WHITE = 1;

INLINED int x_of(int point) { return unsigned(point) % SIDE; }
INLINED int y_of(int point) { return unsigned(point) / SIDE; }
INLINED int padded(int point) { return point + 2 * y_of(point) + PADDED_SIDE + 1; }

INLINED int tile_of(int point) {
    return unsigned(y_of(point)) / TILE_SIDE * 4 + unsigned(x_of(point)) / TILE_SIDE;
}

// A step along a row, a column, a diagonal or an antidiagonal.
INLINED int step_x(int direction) { return direction == 3 ? -1 : direction != 1; }
INLINED int step_y(int direction) { return direction != 0; }

// A set of points. Each lane holds one row.
using Points = unsigned;

INLINED bool any(Points points) { return __any_sync(ALL_LANES, points != 0); }
INLINED int count(Points points) { return __reduce_add_sync(ALL_LANES, __popc(points)); }
INLINED Points only(int point) { return lane() == y_of(point) ? 1u << x_of(point) : 0; }
INLINED bool contains(Points points, int point) { return any(points & only(point)); }

// Removes the first point and returns it, or else `NOWHERE`.
INLINED int take_first(Points &points) {
    int point = __reduce_min_sync(ALL_LANES, points ? SIDE * lane() + __ffs(points) - 1 : NOWHERE);
    points &= ~only(point);
    return point;
}

// Visits the points of a set, with all lanes together.
#define FOR_EACH(point, points)                                                                    \
    for (Points point##_rest = (points), point; (point = take_first(point##_rest)) != NOWHERE;)

// Some of the eleven cells of a line through `point`. Bit `REACH` of `steps` is the point itself.
INLINED Points along(int point, int direction, unsigned steps) {
    int up = lane() - y_of(point);
    if (direction == 0) return up == 0 ? steps << x_of(point) >> REACH : 0;
    bool is_member = abs(up) <= REACH && steps >> (up + REACH) & 1;
    return is_member ? 1u << (x_of(point) + REACH + step_x(direction) * up) >> REACH : 0;
}

constexpr unsigned ALL_STEPS = 0x7ff;

// The points that share a line with `point`, up to `reach` steps from it.
INLINED Points star(int point, int reach) {
    int up = abs(lane() - y_of(point));
    if (up > reach) return 0;
    unsigned bits =
        up == 0 ? (2u << 2 * reach) - 1 : 1u << (reach - up) | 1u << reach | 1u << (reach + up);
    return bits << x_of(point) >> reach;
}

INLINED Points neighbourhood(Points stones) {
    Points narrow = stones | stones << 1 | stones >> 1 | stones << 2 | stones >> 2;
    Points spokes = stones | stones << 3 | stones >> 3, near = narrow | spokes;
    // The lanes beyond the board hold nothing, so no row wraps round.
    for (int up = 1; up <= 3; up++) {
        Points rows = up < 3 ? narrow : spokes;
        near |= from_lane(rows, (lane() + up) % 32) | from_lane(rows, (lane() + 32 - up) % 32);
    }
    return near;
}

// Writes the points to `list`, and returns their number.
CALLED int enumerate(Points points, uint16_t *list) {
    __builtin_assume(__isShared(list));
    int end = __popc(points);
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = from_lane(end, max(lane() - distance, 0));
        end += lane() >= distance ? earlier : 0;
    }
    __syncwarp();
#pragma unroll 1
    for (int index = end; points; points &= points - 1)
        list[--index] = SIDE * lane() + __ffs(points) - 1;
    __syncwarp();
    return from_lane(end, 31);
}

// The engine's tables of one rule, as tables.py arranges them.
struct Tables {
    uint8_t halves[2][1 << 10];
    // By code, with Black's shape in the low four bits.
    uint8_t shapes[1 << 16];
    // By the centre's cell and the code.
    uint16_t lines[4][1 << 16];
    // By colour and its four shapes.
    uint16_t threats[2][1 << 16];
    // By colour and code.
    uint16_t gains[2][1 << 16], spoilers[2][1 << 16];
    int line_count, first_row, has_fouls, ends_block;

    // A window is the eleven cells of a line, two bits each.
    INLINED int code(unsigned window) const {
        return __ldg(&halves[0][window & 1023]) << 8 | __ldg(&halves[1][window >> 12 & 1023]);
    }

    // Among this rule's.
    INLINED int row(unsigned window, int direction) const {
        return direction / 2 * __ldg(&line_count) + __ldg(&lines[window >> 10 & 3][code(window)]);
    }
};

// A position, and what the network should say of it.
struct Sample {
    // Each colour's stones, row by row. A point in both is one of the policy's candidates.
    unsigned rows[2][SIDE];
    // The expected result for the side to move, and the same with more hindsight.
    float value, outcome;
    int16_t score, best;
    uint8_t width, height, rule, side;

    INLINED Points row(int colour) const { return lane() < SIDE ? rows[colour][lane()] : 0; }
    INLINED Points candidates() const { return row(BLACK) & row(WHITE); }
};
