// The search of one node, as in src/search/node.rs, less the parts that only deep searches reach.
#pragma once

#include "pruning.h"

// A node's state is explicit, because recursion would make every call save its registers for each
// lane.
struct Node {
    Query query;
    Entry entry;
    int rise;
    // As they were asked.
    int first_alpha, first_depth;
    Picker picker;
    Result result;
    // Each lane may hold one of the moves that were tried.
    int count, tried;
    // A move is searched reduced, then with no window, then with the node's, as far as is needed.
    enum Stage { REDUCED, NARROW, FULL, NO_MOVE, OVER };
    int stage, move_depth, reduction;

    // Sets the result, and returns true if no moves need be searched for that. It fails soft.
    INLINED bool settle() {
        Worker &self = worker();
        int ply = self.ply();
        auto with = [&](int score) {
            result.score = score;
            return true;
        };
        if (int plies = forced_result().plies)
            return with(plies == LOST ? -win_in(ply + 2) : win_in(ply + plies));
        if (ply >= MAX_PLY ||
            self.position.move_count >= self.position.width * self.position.height) {
            return with(0);
        }
        query.alpha = max(query.alpha, -win_in(ply));
        query.beta = min(query.beta, win_in(ply + 1));
        if (query.alpha >= query.beta) return with(query.alpha);
        entry = table().probe(ply);
        if (query.kind != PV && entry.settles(query.alpha, query.beta, query.depth))
            return with(entry.score);

        bool is_forced = self.position.faces_five();
        bool may_be_pruned = query.kind != PV && !is_proven(query.beta);
        StaticEvaluation evaluation = {int16_t(-self.evaluations[ply - 1]), USUAL_SWING,
                                       USUAL_SWING};
        if (!is_forced) {
            if (!(entry.flags & EVALUATED)) {
                entry.evaluation = evaluate();
                entry.flags |= EVALUATED;
            }
            self.note_branch();
            evaluation = adjusted(entry.evaluation, evaluation.value);
        }
        int value = evaluation.value, depth = query.depth;
        once([&] { self.evaluations[ply] = value; });
        rise = evaluation.rise;
        first_alpha = query.alpha;
        first_depth = depth;
        if (is_forced) return false;

        bool is_nearer =
            (entry.is_at_least(value) || entry.is_at_most(value)) && !is_proven(entry.score);
        int estimate = is_nearer ? entry.score : value, surplus = estimate - query.beta;
        int razor = scaled(RAZOR_BASE + RAZOR_PER_PLY * depth / PLY, rise, RAZOR_SWING);
        int margin = REVERSE_FUTILITY_BASE + REVERSE_FUTILITY_PER_PLY * depth / PLY -
                     REVERSE_FUTILITY_IMPROVING * is_improving(ply);
        bool is_leaf = depth <= 0 || (may_be_pruned && max(value, estimate) + razor <= query.alpha);
        margin = max(scaled(margin, evaluation.fall, REVERSE_FUTILITY_SWING), 0);
        bool is_enough = is_leaf ? value >= query.beta : may_be_pruned && surplus >= margin;
        if (!is_enough && !(entry.flags & NO_VCF)) {
            Forced win = find_vcf();
            entry.flags |= NO_VCF;
            if (win.plies) {
                entry.best = win.first;
                entry.score = value = win_in(ply + win.plies);
                entry.flags = EVALUATED | LOWER;
                is_leaf = true;
            }
        }
        if (is_leaf || is_enough) {
            table().store(ply, entry);
            return with(is_leaf ? value : query.beta + surplus / 2);
        }
        query.depth -= node_reduction(query, entry, evaluation, estimate, may_be_pruned);
        return false;
    }

    INLINED void begin_moves() {
        Position &board = position();
        int ply = worker().ply();
        picker = {board.empty()};
        int loses_in = picker.narrow(replies());
        if (!loses_in && ply > 0 && board.has(!board.side(), FOUR_THREE))
            loses_in = picker.narrow(vcf_threat());
        result = {-win_in(ply + max(loses_in, 1)), NOWHERE};
        count = 0;
        tried = NOWHERE;
        stage = NO_MOVE;
        once([&] { history().killers[ply + 2] = NOWHERE; });
    }

    INLINED void make_next_move() {
        int ply = worker().ply();
        stage = OVER;
        for (;;) {
            Pick pick = picker.next(entry.best, query.depth, ply == 0, is_loss(result.score));
            int point = point_of(pick), surprise = surprise_of(pick);
            if (point == NOWHERE) return;
            // Nothing is pruned until a move avoids losing, or a loss would be no proof.
            if (!is_loss(result.score)) {
                if (prunes_the_rest(query.depth, rise, surprise, count)) return;
                if (is_futile(query, rise, pick, count)) continue;
            }
            if (is_foul(point)) continue;
            int cost = move_cost(point, picker.is_narrowed);
            if (++count == 1 && point != entry.best && cost > 0)
                cost -= (min(surprise, 4 * BIT) - 3 * BIT / 2) * SURPRISE_RELIEF / BIT;
            if (ply > 0 && !is_proven(query.alpha)) {
                int shortfall =
                    in_swings(query.alpha - worker().evaluations[ply], rise, SHORTFALL_SURPRISE);
                surprise += clamp(shortfall, -SHORTFALL_SURPRISE, 2 * SHORTFALL_SURPRISE);
            }
            move_depth = query.depth - max(cost, 0);
            reduction = late_move_reduction({query.alpha, query.beta, move_depth, query.kind},
                                            surprise, count);
            stage = reduction >= PLY / 4 ? REDUCED : query.kind == PV && count == 1 ? FULL : NARROW;
            return make(point);
        }
    }

    INLINED Query child_query() const {
        int kind = stage == FULL ? PV : stage == NARROW && query.kind == CUT ? ALL : CUT;
        return {stage == FULL ? -query.beta : -query.alpha - 1, -query.alpha,
                move_depth - (stage == REDUCED) * reduction, kind};
    }

    // Takes the `score` of the move that was made, and takes the move back if that is final.
    INLINED void learn(int score) {
        Worker &self = worker();
        bool is_doubtful = score > query.alpha && !is_win(score) && !self.is_aborted();
        if (is_doubtful && ++stage <= (query.kind == PV ? FULL : NARROW)) return;
        int point = self.position.earlier_move(1);
        undo();
        int ply = self.ply();
        stage = OVER;
        if (self.is_aborted()) return;
        result.score = max(result.score, score);
        if (score > query.alpha) {
            query.alpha = score;
            result.best = point;
            if (ply == 0) once([&] { self.found = result; });
            if (score >= query.beta || is_win(score)) {
                if (!self.position.faces_five())
                    history().record_cutoff(point, tried, ply, query.depth);
                return;
            }
            if (ply > 0 && query.depth > 3 * PLY) query.depth -= IMPROVED_ALPHA_REDUCTION;
        }
        stage = NO_MOVE;
        if (lane() == count) tried = point;
        // A first move that loses suggests a threat, and knowing it spares trying all moves.
        if (count == 1 && is_loss(score) && !picker.is_narrowed)
            result.score = max(result.score, -win_in(ply + picker.narrow(vcf_threat())));
    }

    INLINED void remember() {
        Worker &self = worker();
        int score = result.score, raw = entry.evaluation.value;
        if (self.is_aborted() ||
            (!is_proven(score) && (entry.is_proof() || entry.depth > first_depth + 3 * PLY))) {
            return;
        }
        int bound = (score < query.beta && (result.best == NOWHERE || !is_win(score))) * UPPER |
                    (score > first_alpha) * LOWER;
        entry.score = score;
        entry.depth = first_depth;
        entry.flags = (entry.flags & (EVALUATED | NO_VCF)) | bound;
        if (result.best != NOWHERE) entry.best = result.best;
        table().store(self.ply(), entry);
        if (entry.flags & EVALUATED && (entry.is_at_least(raw) || entry.is_at_most(raw)))
            history().record_error(score - raw, first_depth);
    }
};
