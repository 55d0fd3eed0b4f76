// Margins and reductions. src/search/pruning.rs and reduction.rs say why each is there.
#pragma once

#include "picker.h"

constexpr int USUAL_SWING = 3, WILD_SWING = 8;

INLINED int excess(int swing, int usual) { return usual * swing / USUAL_SWING - usual; }
INLINED int scaled(int margin, int swing, int share) {
    return margin + excess(swing, margin) * share / 64;
}
INLINED int in_swings(int difference, int swing, int weight) {
    return difference * weight / (swing * SWING_STEP + 80.f);
}

INLINED int late_move_reduction(Query query, int surprise, int count) {
    if (count == 1 || query.depth <= 0) return 0;
    int by_count = LATE_REDUCTION * log2f(float(query.depth + PLY) / PLY) * log2f(count);
    int by_policy = SURPRISE_REDUCTION * (surprise - FREE_SURPRISE) / BIT;
    int by_kind = query.kind == PV ? -MAIN_LINE_RELIEF : query.kind == CUT ? CUT_NODE_REDUCTION : 0;
    return clamp(by_count + by_policy + by_kind, 0, query.depth);
}

INLINED bool is_improving(int ply) {
    return ply >= 2 && worker().evaluations[ply] > worker().evaluations[ply - 2];
}

// Whether this move and all later ones are too late or too unlikely, after `count` were searched.
INLINED bool prunes_the_rest(int depth, int rise, int surprise, int count) {
    int ply = worker().ply(), growth = MOVE_COUNT_GROWTH * (depth * depth / PLY) / PLY;
    int allowance =
        ply == 0 ? ROOT_SURPRISE_ALLOWANCE : excess(min(rise, WILD_SWING), SURPRISE_SWING);
    return (ply > 0 && 16 * count >= MOVE_COUNT_BASE + (is_improving(ply) ? growth : growth / 2)) ||
           surprise - allowance > SURPRISE_BASE + SURPRISE_PER_PLY * depth / PLY;
}

INLINED bool is_futile(Query query, int rise, Pick pick, int count) {
    int ply = worker().ply(),
        depth = max(query.depth - late_move_reduction(query, surprise_of(pick), count + 1), 0);
    int margin = scaled(FUTILITY_BASE + FUTILITY_PER_PLY * depth / PLY, rise, FUTILITY_SWING);
    return ply > 0 && worker().evaluations[ply] + margin <= query.alpha && !is_win(query.alpha) &&
           !position().is(point_of(pick), position().side(), THREE_OR_MORE);
}

INLINED int move_cost(int point, bool is_reply) {
    Position &board = position();
    if (board.faces_five()) return 0;
    return worker().ply() == 0                    ? PLY
           : board.is(point, board.side(), FOURS) ? FOUR_COST
           : is_reply                             ? REPLY_COST
                                                  : PLY;
}

INLINED int node_reduction(Query query, const Entry &entry, StaticEvaluation evaluation,
                           int estimate, bool may_be_pruned) {
    int reduction = max(
        -(excess(evaluation.rise, CALM_REDUCTION) + excess(evaluation.fall, CALM_REDUCTION)) / 2,
        0);
    if (query.depth >= 3 * PLY && query.kind != ALL) {
        bool is_stale = query.kind == PV && entry.depth < query.depth - 2 * PLY;
        reduction +=
            entry.best == NOWHERE ? UNKNOWN_NODE_REDUCTION : is_stale * STALE_MOVE_REDUCTION;
    }
    if (!may_be_pruned) return reduction;
    int surplus = estimate - query.beta,
        weight = surplus >= 0 ? SURPLUS_REDUCTION : SHORTFALL_REDUCTION;
    int distance =
        min(in_swings(abs(surplus), surplus >= 0 ? evaluation.fall : evaluation.rise, weight),
            3 * weight);
    return reduction + distance * min(query.depth, 6 * PLY) / (4 * PLY);
}

// The evaluator's opinion, in the light of earlier searches and of the position `before`.
INLINED StaticEvaluation adjusted(StaticEvaluation raw, int before) {
    int correction = history().correction() / History::GRAIN;
    int doubt = (abs(correction) * CORRECTION_SWING / 64 + SWING_STEP / 2) / SWING_STEP;
    int rise = min(raw.rise + doubt, 15), fall = min(raw.fall + doubt, 15);
    int value = raw.value + correction - rise * SWING_STEP * RISE_DISCOUNT / 64;
    return {int16_t(value + clamp(before - value, 0, 150) * GAIN_DOUBT / 64), uint8_t(rise),
            uint8_t(fall)};
}
