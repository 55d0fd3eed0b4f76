// The order of a node's moves, as in src/search/picker.rs.
#pragma once

#include "worker.h"

constexpr int MAX_SURPRISE = 20 * BIT;

// A move in the low half, and minus the logarithm of its probability in the high one.
using Pick = int;

INLINED Pick pick_of(int point, int surprise) { return surprise << 16 | point; }
INLINED int point_of(Pick pick) { return pick & 0xffff; }
INLINED int surprise_of(Pick pick) { return pick >> 16; }
constexpr Pick NO_PICK = 1 << 30 | NOWHERE;

constexpr int SHORTLIST = 31;

// Gives each lane one of the likeliest candidates, with how far it lies below the policy's
// favourite.
CALLED Pick shortlist(Points candidates) {
    Evaluator &self = evaluator();
    int count = policy(candidates), best = INT16_MIN, gap = MAX_SURPRISE, kept = count;
#pragma unroll 1
    for (int index = lane(); index < count; index += 32) best = max(best, int(self.logits[index]));
    best = __reduce_max_sync(ALL_LANES, best);
    while (kept > SHORTLIST && gap > 0) {
        gap = min(gap * 7 / 8, 10 * BIT);
        kept = 0;
#pragma unroll 1
        for (int index = lane(); index < count; index += 32)
            kept += best - self.logits[index] <= gap;
        kept = __reduce_add_sync(ALL_LANES, kept);
    }
    kept = 0;
#pragma unroll 1
    for (int first = 0; first < count; first += 32) {
        int index = min(first + lane(), count - 1), point = self.list[index],
            logit = self.logits[index];
        bool is_kept = first + lane() < count && best - logit <= gap;
        unsigned keepers = __ballot_sync(ALL_LANES, is_kept);
        int place = kept + __popc(keepers & ((1u << lane()) - 1));
        __syncwarp();
        if (is_kept) {
            self.list[place] = point;
            self.logits[place] = logit;
        }
        kept += __popc(keepers);
    }
    __syncwarp();
    return lane() < min(kept, SHORTLIST) ? pick_of(self.list[lane()], best - self.logits[lane()])
                                         : NO_PICK;
}

// Gives each lane a candidate that lies within `gap` of the policy's favourite, or `NO_PICK`.
CALLED Pick rank(Points candidates, int gap, int depth) {
    uint64_t key = position().hash + count(candidates) * 0x9e3779b97f4a7c15;
    int &known = table().shortlists[key % Table::SHORTLISTS][lane()], check = key >> 32;
    Pick pick = known;
    if (from_lane(pick, SHORTLIST) != check) {
        pick = shortlist(candidates);
        known = lane() < SHORTLIST ? pick : check;
    }
    bool is_kept = lane() < SHORTLIST && surprise_of(pick) <= gap;
    int point = is_kept ? point_of(pick) : 0;
    auto share = [&](int fade) { return 256 - fade * clamp(depth, 0, 10 * PLY) / PLY; };
    int logit = (history().bonus(point, worker().ply()) * share(HISTORY_FADE) -
                 surprise_of(pick) * (share(POLICY_FADE) * POLICY_WEIGHT / 64)) >>
                8;
    int certainty = BIT * log2f(sum_lanes(is_kept ? exp2f(float(logit) / BIT) : 0));
    return is_kept ? pick_of(point, clamp(certainty - logit, 0, MAX_SURPRISE)) : NO_PICK;
}

// Hands out the moves of a node, best first.
struct Picker {
    Points remaining;
    int is_narrowed = false, is_ranked = false;
    Pick ranked = NO_PICK;

    // Returns how soon the other moves lose, or 0.
    INLINED int narrow(Replies replies) {
        if (replies.others_lose_in) {
            remaining &= replies.points;
            is_narrowed = true;
        }
        return replies.others_lose_in;
    }

    INLINED bool take(int point) {
        bool remains = contains(remaining, point);
        remaining &= ~only(point);
        return remains;
    }

    // Unranked moves come only while `all_lost` is true.
    INLINED Pick next(int hash_move, int depth, bool is_root, bool all_lost) {
        Position &board = position();
        if (!is_ranked) {
            if (take(hash_move)) return pick_of(hash_move, 0);
            is_ranked = true;
            bool is_hasty = !is_root && depth < IDLE_POINTS_DEPTH && board.move_count >= 10;
            Points points = remaining & (is_narrowed ? ~0u
                                         : is_hasty  ? points_with(LIVELY * 0x10001)
                                                     : board.near());
            int gap = is_narrowed || is_root
                          ? MAX_SURPRISE
                          : SHORTLIST_BASE + SHORTLIST_PER_PLY * max(depth, 0) / PLY;
            if (count(points) == 1) {
                ranked = pick_of(take_first(points), 0);
            } else if (any(points)) {
                // The hash move keeps its share of the probability, or the others would seem
                // likelier.
                ranked = rank(points | only(hash_move), gap, depth);
            }
        }
        for (Pick pick; (pick = __reduce_min_sync(ALL_LANES, ranked)) != NO_PICK;) {
            if (ranked == pick) ranked = NO_PICK;
            if (take(point_of(pick))) return pick;
        }
        return pick_of(all_lost ? take_first(remaining) : NOWHERE, MAX_SURPRISE);
    }
};
