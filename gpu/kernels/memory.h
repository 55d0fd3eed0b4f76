// What a warp's search remembers of its game, as in src/search/table.rs and history.rs.
#pragma once

#include "evaluator.h"
#include "parameters.h"

constexpr int PLY = 64, MAX_PLY = 40;
constexpr int FIVE_SCORE = 30000, LEAST_WIN = 28000, INFINITE = FIVE_SCORE + 1;

INLINED int win_in(int plies) { return FIVE_SCORE - plies; }
INLINED bool is_win(int score) { return score >= LEAST_WIN; }
INLINED bool is_loss(int score) { return score <= -LEAST_WIN; }
INLINED bool is_proven(int score) { return abs(score) >= LEAST_WIN; }

// The same result, `plies` later.
INLINED int delayed(int score, int plies) {
    return score + (is_loss(score) - is_win(score)) * plies;
}

enum Flag { UPPER = 1, LOWER = 2, EVALUATED = 4, NO_VCF = 8 };

struct alignas(16) Entry {
    unsigned check;
    StaticEvaluation evaluation;
    int16_t score, best, depth, flags;

    INLINED bool is_at_least(int bound) const { return flags & LOWER && score >= bound; }
    INLINED bool is_at_most(int bound) const { return flags & UPPER && score <= bound; }
    INLINED bool is_proof() const { return is_at_least(LEAST_WIN) || is_at_most(-LEAST_WIN); }

    INLINED bool settles(int alpha, int beta, int wanted) const {
        return (is_at_least(beta) || is_at_most(alpha)) && (depth + PLY / 8 > wanted || is_proof());
    }
};

struct Table {
    static constexpr int SLOTS = 1 << 15;
    uint4 slots[SLOTS];
    // The policy's favourites among a set of candidates. The last lane holds a check instead.
    static constexpr int SHORTLISTS = 1 << 11;
    int shortlists[SHORTLISTS][32];

    INLINED Entry probe(int ply) const {
        uint64_t hash = position().hash;
        Entry entry = bit_cast<Entry>(slots[hash % SLOTS]);
        if (entry.check != hash >> 32) return {unsigned(hash >> 32), {}, 0, NOWHERE, 0, 0};
        entry.score = delayed(entry.score, ply);
        return entry;
    }

    INLINED void store(int ply, Entry entry) {
        entry.score = delayed(entry.score, -ply);
        once([&] { slots[position().hash % SLOTS] = bit_cast<uint4>(entry); });
    }
};

struct alignas(16) History {
    static constexpr int LIMIT = 1 << 13, CONTINUATIONS = 1 << 13, CORRECTIONS = 1 << 11,
                         GRAIN = 16;
    int16_t successes[2][4][AREA], continuations[CONTINUATIONS], corrections[2][CORRECTIONS];
    int16_t counters[2][AREA + 1], killers[MAX_PLY + 2];

    INLINED void reset() {
        for (int index = lane(); index < int(sizeof *this / 16); index += 32)
            reinterpret_cast<uint4 *>(this)[index] = {};
        __syncwarp();
    }

    INLINED static unsigned pair_key(int first, int second) {
        return (2 * first + position().side()) * 40503u + second;
    }

    INLINED int16_t &success(int point) {
        int side = position().side();
        unsigned threat = position().threats[point] >> 16 * side & (2 * FIVE - 1);
        return successes[side][(threat >= CLOSED_THREE) + (threat >= OPEN_THREE) + (threat >= FOUR)]
                        [point];
    }

    INLINED int16_t &continuation(int point) {
        return continuations[pair_key(position().earlier_move(1), point) % CONTINUATIONS];
    }
    INLINED int16_t &counter() { return counters[position().side()][position().earlier_move(1)]; }

    // What experience and the last moves add to the logit of a move.
    INLINED int bonus(int point, int ply) {
        int own = position().earlier_move(2), across = abs(x_of(own) - x_of(point)),
            up = abs(y_of(own) - y_of(point));
        bool follows_up =
            ply >= 2 && max(across, up) < 5 && (across == 0 || up == 0 || across == up);
        return (success(point) * HISTORY_WEIGHT + continuation(point) * CONTINUATION_WEIGHT) /
                   LIMIT +
               (point == killers[ply]) * KILLER_WEIGHT + (point == counter()) * COUNTER_WEIGHT +
               follows_up * FOLLOW_UP_BONUS;
    }

    // Rewards `best`, and marks down the moves that were `tried` before it, of which each lane may
    // hold one.
    INLINED void record_cutoff(int best, int tried, int ply, int depth) {
        int reward = min(max(depth, 0) * 7 / 2 + 2 * PLY, LIMIT / 4);
        int point = lane() == 0 ? best : tried, change = lane() == 0 ? reward : -reward * 3 / 2;
        auto nudge = [](int16_t &count, int change) {
            count += change - count * abs(change) / LIMIT;
        };
        if (point != NOWHERE) {
            nudge(success(point), change);
            nudge(continuation(point), 3 * change);
        }
        once([&] { killers[ply] = counter() = best; });
    }

    INLINED int16_t &by_threats() {
        return corrections[0][(position().present + position().side()) * 0x9e3779b9u >> 21];
    }
    INLINED int16_t &by_moves() {
        return corrections[1][pair_key(position().earlier_move(2), position().earlier_move(1)) %
                              CORRECTIONS];
    }

    // How far a search is expected to end above the evaluation, in `GRAIN`ths.
    INLINED int correction() {
        return (by_threats() * CORRECTION_WEIGHT + by_moves() * MOVE_CORRECTION_WEIGHT) / 64;
    }

    INLINED void record_error(int error, int depth) {
        int rest = clamp(error, -400, 400) * GRAIN - correction(),
            weight = clamp(depth / PLY + 1, 1, 8);
        auto learn = [&](int16_t &error, int rate) {
            error += (rest - error * 3 / 8) * weight * rate / 64;
        };
        once([&] {
            learn(by_threats(), 1);
            learn(by_moves(), 2);
        });
    }
};
