// Random openings, like those of src/app/training/selfplay.rs.
#pragma once

#include "root.h"

// After so many openings, each further one may be less even.
constexpr int ATTEMPTS = 100;

struct Random {
    uint64_t state;

    INLINED uint64_t bits() { return mixed(state += 0x9e3779b97f4a7c15); }
    INLINED int below(int end) { return (bits() >> 32) * end >> 32; }
    INLINED int between(int least, int most) { return least + below(most - least + 1); }

    // A legal point within `radius` of `centre`, or now and then `NOWHERE`.
    INLINED int near(int centre, int radius) {
        for (int attempt = 0; attempt < 8; attempt++) {
            int x = x_of(centre) + between(-radius, radius),
                y = y_of(centre) + between(-radius, radius);
            int point = SIDE * y + x;
            if (position().is_on_board(x, y) && contains(position().empty(), point) &&
                !is_foul(point)) {
                return point;
            }
        }
        return NOWHERE;
    }

    // A move by the policy, with its probabilities flattened.
    INLINED int likely_move() {
        once([] { worker().root_move_count = position().move_count; });
        Pick pick = rank(position().near(), MAX_SURPRISE, 0);
        float uniform = ((mixed(bits() + lane()) >> 41) + 0.5f) / (1 << 23);
        int noise = 2.5f * BIT * logf(-logf(uniform));
        return point_of(
            __reduce_min_sync(ALL_LANES, pick == NO_PICK ? pick : pick + noise * 0x10000));
    }
};

INLINED bool is_calm() {
    return !position().has(BLACK, OPEN_FOUR | FIVE) && !position().has(WHITE, OPEN_FOUR | FIVE);
}

// Plays some random stones and a few of the policy's, until the result is roughly even.
INLINED void open(Random &random, int nodes, int tolerance) {
    Position &board = position();
    bool is_central = random.below(board.has_fouls ? 2 : 8) == 0;
    int stones = is_central ? random.between(4, 6) : random.between(1, 8), likely = random.below(4);
    // There are few different games from fewer stones.
    if (stones < 4 && random.below(16) > 0) likely += 4 - stones;
    for (int attempt = 1;; attempt++) {
        int x = is_central ? board.width / 2 : random.between(1, board.width - 2);
        int y = is_central ? board.height / 2 : random.between(1, board.height - 2),
            radius = random.between(2, 4);
        for (int stone = 0; stone < stones; stone++) {
            int point = random.near(SIDE * y + x, is_central ? min(stone, 3) : radius);
            if (point != NOWHERE) make(point);
        }
        for (int stone = 0; stone < likely && board.move_count > 0 && is_calm(); stone++) {
            int point = random.likely_move();
            if (!is_foul(point)) make(point);
        }
        bool is_even = board.move_count > 0 && !board.faces_five() && !forced_result().plies &&
                       abs(evaluate().value) <= tolerance + 30 &&
                       abs(think(nodes / 4).score) <= tolerance;
        if (is_even) return;
        tolerance += attempt > ATTEMPTS ? 10 : 0;
        while (board.move_count > 0) undo();
    }
}
