// A warp's board with the shapes and threats of all its points, as in src/position/threats.
#pragma once

#include "board.h"

enum Shape {
    CLOSED_THREE_SHAPE = 6,
    OPEN_THREE_SHAPE = 7,
    WIDE_THREE_SHAPE = 8,
    FOUR_SHAPE = 9,
    FIVE_SHAPE = 13
};

// One bit for each of the engine's classes, so that several can be asked for at once.
enum Threat : unsigned {
    FOUL = 1 << 1,
    CLOSED_THREE = 1 << 3,
    OPEN_THREE = 1 << 5,
    DOUBLE_THREE = 1 << 7,
    FOUR = 1 << 8,
    FOUR_PLUS = 1 << 9,
    FOUR_THREE = 1 << 10,
    OPEN_FOUR = 1 << 11,
    FIVE = 1 << 12,
    // Besides its class: the shapes of a forbidden double three; a bare four that makes a two.
    SUSPECT = 1 << 13,
    BUILDING_FOUR = 1 << 14,
    FOURS = FOUR | FOUR_PLUS | FOUR_THREE | OPEN_FOUR,
    THREE_OR_MORE = 2 * FIVE - OPEN_THREE,
    LIVELY = 2 * FIVE - FOUL - CLOSED_THREE,
};

constexpr int MAX_MOVES = 256;

struct alignas(16) Position {
    // Black's in the low half.
    unsigned threats[AREA];
    // A byte for each direction.
    unsigned shapes[AREA];
    // Two bits a cell, with `REACH` walls at each end.
    uint64_t lines[4][2 * SIDE];
    Points stones[2][32];
    uint16_t moves[MAX_MOVES];
    const Tables *tables;
    uint64_t hash;
    // The threats of all points together.
    unsigned present;
    int width, height, move_count, moves_made;
    bool has_fouls, ends_block;

    INLINED int side() const { return move_count & 1; }
    INLINED Points board() const { return lane() < height ? (1u << width) - 1 : 0; }
    INLINED Points occupied() const { return stones[BLACK][lane()] | stones[WHITE][lane()]; }
    INLINED Points empty() const { return board() & ~occupied(); }
    INLINED Points near() const { return neighbourhood(occupied()) & empty(); }
    INLINED bool is_on_board(int x, int y) const {
        return unsigned(x) < unsigned(width) && unsigned(y) < unsigned(height);
    }
    INLINED int earlier_move(int plies) const {
        return move_count < plies ? NOWHERE : moves[move_count - plies];
    }
    INLINED bool is_restricted(int colour) const { return has_fouls && colour == BLACK; }
    INLINED bool has(int colour, unsigned kinds) const { return present >> 16 * colour & kinds; }
    INLINED bool is(int point, int colour, unsigned kinds) const {
        return threats[point] >> 16 * colour & kinds;
    }
    INLINED bool faces_five() const { return has(!side(), FIVE); }

    INLINED int shape(int point, int direction, int colour) const {
        return shapes[point] >> (8 * direction + 4 * colour) & 15;
    }

    INLINED static int line_of(int x, int y, int direction) {
        return direction == 0 ? y : direction == 1 ? x : direction == 2 ? x - y + SIDE : x + y;
    }

    INLINED unsigned window(int point, int direction) const {
        int x = x_of(point), y = y_of(point);
        return lines[direction][line_of(x, y, direction)] >> 2 * (direction == 0 ? x : y);
    }

    INLINED int code(int point, int direction) const {
        return tables->code(window(point, direction));
    }

    INLINED Points gains(int point, int direction, int colour) const {
        return along(point, direction, __ldg(&tables->gains[colour][code(point, direction)]));
    }

    INLINED Points spoilers(int point, int direction, int colour) const {
        return along(point, direction, __ldg(&tables->spoilers[colour][code(point, direction)]));
    }

    INLINED unsigned threat_of(unsigned shapes, int colour) const {
        unsigned own = shapes >> 4 * colour & 0x0f0f0f0f;
        return __ldg(&tables->threats[colour][(own | own >> 12) & 0xffff]);
    }

    // Changes the lines alone.
    INLINED void toggle(int point, unsigned cell) {
        __syncwarp();
        int x = x_of(point), y = y_of(point), direction = lane();
        if (direction < 4) {
            lines[direction][line_of(x, y, direction)] ^= uint64_t(cell)
                                                          << 2 * (REACH + (direction == 0 ? x : y));
        }
        __syncwarp();
    }

    INLINED void refresh(int point, int direction) {
        unsigned cells = window(point, direction),
                 pair = __ldg(&tables->shapes[tables->code(cells)]);
        unsigned all = (shapes[point] & ~(255u << 8 * direction)) | pair << 8 * direction;
        shapes[point] = all;
        threats[point] = cells >> 10 & 3 ? 0 : threat_of(all, BLACK) | threat_of(all, WHITE) << 16;
    }

    // Empties a board of this size. Positions with different salts have different hashes.
    INLINED void reset(const Tables *rule, int columns, int rows, uint64_t salt) {
        once([&] {
            tables = rule;
            has_fouls = rule->has_fouls;
            ends_block = rule->ends_block;
            width = columns;
            height = rows;
            hash = salt;
            present = move_count = moves_made = 0;
        });
        stones[BLACK][lane()] = stones[WHITE][lane()] = 0;
        for (int line = lane(); line < 4 * 2 * SIDE; line += 32) lines[line % 4][line / 4] = ~0ull;
        for (int point = lane(); point < AREA; point += 32) threats[point] = shapes[point] = 0;
        FOR_EACH (point, board()) {
            toggle(point, 3);
        }
        for (int point = lane(); point < AREA; point += 32) {
            if (!is_on_board(x_of(point), y_of(point))) continue;
            for (int direction = 0; direction < 4; direction++) refresh(point, direction);
        }
        __syncwarp();
    }
};

// That of the warp's worker.
INLINED Position &position();

INLINED uint64_t mixed(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// Plays a move, if `plies` is 1, or takes it back, if that is -1. `NOWHERE` is a pass.
CALLED void change(int point, int plies) {
    Position &self = position();
    int number = self.move_count + min(plies, 0), colour = number & 1;
    unsigned present = self.present;
    if (point != NOWHERE) {
        self.stones[colour][lane()] ^= only(point);
        self.toggle(point, 1 + colour);
#pragma unroll 1
        for (int first = 0; first < 64; first += 32) {
            // Ten cells on each line, and then the point itself.
            int index = first + lane(), direction = index % 4;
            int steps = index == 40 ? 0 : (index / 8 + 1) * (index & 4 ? -1 : 1);
            int x = x_of(point) + steps * step_x(direction),
                y = y_of(point) + steps * step_y(direction);
            if (index <= 40 && self.is_on_board(x, y)) self.refresh(SIDE * y + x, direction);
        }
        __syncwarp();
        present = 0;
#pragma unroll
        for (int first = 0; first < AREA / 4; first += 32) {
            uint4 four = reinterpret_cast<uint4 *>(self.threats)[min(first + lane(), AREA / 4 - 1)];
            present |= four.x | four.y | four.z | four.w;
        }
        present = __reduce_or_sync(ALL_LANES, present);
    }
    once([&] {
        self.moves[number] = point;
        self.move_count += plies;
        self.moves_made += plies > 0;
        self.present = present;
        self.hash ^= mixed(2 * point + colour + 1);
    });
}

INLINED void make(int point) { change(point, 1); }
INLINED void undo() { change(position().earlier_move(1), -1); }

// The points with any of these threats: Black's in the low half, and White's in the high one.
CALLED Points points_with(unsigned kinds) {
    if (!(position().present & kinds)) return 0;
    auto row = reinterpret_cast<const uint4 *>(position().threats + SIDE * min(lane(), SIDE - 1));
    Points points = 0;
#pragma unroll
    for (int x = 0; x < SIDE; x += 4) {
        uint4 four = row[x / 4];
        points |= (four.x & kinds ? 1 << x : 0) | (four.y & kinds ? 2 << x : 0) |
                  (four.z & kinds ? 4 << x : 0) | (four.w & kinds ? 8 << x : 0);
    }
    return lane() < SIDE ? points : 0;
}

INLINED Points points(int colour, unsigned kinds) { return points_with(kinds << 16 * colour); }

// Whether Black may play on `point` without making five. It reads and tries stones on the lines
// alone. Double threes that hang on one another are followed only to `DEPTH`.
template <int DEPTH> CALLED bool is_plain_and_legal(int point) {
    Position &self = position();
    unsigned pair = __ldg(&self.tables->shapes[self.code(point, lane() % 4)]);
    unsigned shapes = __reduce_or_sync(ALL_LANES, pair << 8 * (lane() % 4));
    unsigned threat = self.threat_of(shapes, BLACK);
    if (threat & (FIVE | FOUL)) return false;
    if (!(threat & SUSPECT)) return true;
    self.toggle(point, 1 + BLACK);
    int threes = 0;
    for (int direction = 0; direction < 4; direction++) {
        int shape = shapes >> 8 * direction & 15;
        if (shape != OPEN_THREE_SHAPE && shape != WIDE_THREE_SHAPE) continue;
        bool is_real = false;
        FOR_EACH (extension, self.gains(point, direction, BLACK)) {
            is_real = is_real || is_plain_and_legal<DEPTH - 1>(extension);
        }
        threes += is_real;
    }
    self.toggle(point, 1 + BLACK);
    return threes < 2;
}

template <> INLINED bool is_plain_and_legal<-1>(int) { return true; }

// Whether the side to move may not play on the empty `point`.
INLINED bool is_foul(int point) {
    Position &self = position();
    return self.is(point, self.side(), FOUL | SUSPECT) && !is_plain_and_legal<1>(point);
}
