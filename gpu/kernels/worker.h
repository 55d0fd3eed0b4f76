// The state of a warp's search, as in src/search/worker.rs.
#pragma once

#include "defence.h"
#include "memory.h"

enum NodeKind { PV, CUT, ALL };

struct Query {
    int alpha, beta, depth, kind;
};

struct Result {
    int score, best;
};

struct Worker {
    Position position;
    Evaluator evaluator;
    Table *table;
    History *history;
    void *stack;
    int16_t evaluations[MAX_PLY + 1];
    int root_move_count, last_node;
    Result found;
    // The line to the first position that is evaluated after `branch_node`.
    uint16_t branch[MAX_PLY];
    int branch_node, branch_length;

    INLINED int ply() const { return position.move_count - root_move_count; }
    INLINED bool is_aborted() const { return position.moves_made >= last_node; }

    INLINED void note_branch() {
        if (position.moves_made < branch_node) return;
        for (int index = lane(); index < ply(); index += 32)
            branch[index] = position.moves[root_move_count + index];
        once([&] {
            branch_node = INT32_MAX;
            branch_length = ply();
        });
    }
};

INLINED Worker &worker() { return shared<Worker>(); }
INLINED Position &position() { return worker().position; }
INLINED Evaluator &evaluator() { return worker().evaluator; }
INLINED Table &table() { return *global(worker().table); }
INLINED History &history() { return *global(worker().history); }
