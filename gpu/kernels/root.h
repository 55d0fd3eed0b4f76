// Walking the tree, and deepening it.
#pragma once

#include "node.h"

// The part of a node that each lane has for itself.
struct alignas(16) LaneFields {
    Points remaining;
    Pick ranked;
    int tried;
};

struct Stack {
    Node nodes[MAX_PLY];
    LaneFields fields[MAX_PLY][32];

    INLINED void push(int ply, Node node) {
        fields[ply][lane()] = {node.picker.remaining, node.picker.ranked, node.tried};
        nodes[ply] = node;
    }

    INLINED Node pop(int ply) const {
        Node node = nodes[ply];
        LaneFields own = fields[ply][lane()];
        node.picker.remaining = own.remaining;
        node.picker.ranked = own.ranked;
        node.tried = own.tried;
        return node;
    }
};

CALLED int search_root(Query query) {
    Stack &stack = *global(static_cast<Stack *>(worker().stack));
    Node node = {query};
    node.entry.best = worker().found.best;
    for (bool is_new = true;;) {
        if (is_new) node.begin_moves();
        if (node.stage == Node::NO_MOVE) node.make_next_move();
        int ply = worker().ply(), score;
        if (node.stage == Node::OVER) {
            if (ply == 0) return node.result.score;
            node.remember();
            score = node.result.score;
            node = stack.pop(ply - 1);
            is_new = false;
        } else {
            Node child = {node.child_query()};
            is_new = !child.settle();
            score = child.result.score;
            if (is_new) {
                stack.push(ply - 1, node);
                node = child;
            }
        }
        if (!is_new) node.learn(-score);
    }
}

// Deepens until `nodes` are spent, and finishes that iteration unless it takes several times more.
// There is no best move only if all lose at once.
CALLED Result think(int nodes) {
    Worker &self = worker();
    Position &board = self.position;
    int start = board.moves_made, value = evaluate().value;
    once([&] {
        self.root_move_count = board.move_count;
        self.last_node = INT32_MAX;
        self.evaluations[0] = value;
    });
    Forced win = attack(4 * VCF_MOVES, false).win;
    if (win.plies) return {win_in(win.plies), win.first};
    Entry known = table().probe(0);
    if (known.is_at_least(LEAST_WIN) && known.best != NOWHERE) return {known.score, known.best};
    once([&] { self.found = {value, known.best}; });
    for (int depth = PLY; depth < 30 * PLY; depth += PLY) {
        int expected = self.found.score, width = ASPIRATION + abs(expected) / 8, score;
        Query query = depth < 4 * PLY ? Query{-INFINITE, INFINITE, depth, PV}
                                      : Query{expected - width, expected + width, depth, PV};
        for (;;) {
            score = search_root(query);
            if (self.is_aborted()) return self.found;
            if (is_proven(score) || (query.alpha < score && score < query.beta)) break;
            width *= 2;
            if (score <= query.alpha) query.alpha = width > 2000 ? -INFINITE : score - width;
            if (score >= query.beta) query.beta = width > 2000 ? INFINITE : score + width;
        }
        once([&] {
            self.found.score = score;
            self.last_node = start + 5 * nodes;
        });
        if (is_proven(score) || board.moves_made - start >= nodes) break;
    }
    return self.found;
}
