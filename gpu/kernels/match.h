// Games between two networks, with an equal number of nodes for each move.
#pragma once

#include "arena.h"

struct Match {
    Arena arena;
    Network challenger;
    // Its losses, draws and wins in each rule.
    int (*results)[3];
};

KERNEL(WARPS) void play_match(Match job) {
    const Arena &arena = job.arena;
    Position &board = position();
    Random random = arena.random();
    int rule = arena.rules[multiprocessor()];
    uint64_t deadline = now() + arena.milliseconds * 1000000;
    do {
        int size = rule == FREESTYLE && random.below(2) ? 20 : 15, colour = random.below(2),
            half_points = 1;
        arena.begin_game(rule, size, size, random.bits());
        open(random, arena.nodes, 40);
        while (board.move_count < (size == 20 ? 170 : board.has_fouls ? 150 : 110)) {
            bool challenges = board.side() == colour;
            arena.seat(challenges, challenges ? job.challenger : arena.network, rule);
            Result result = think(board.faces_five() ? 1 : arena.nodes);
            if (is_proven(result.score) || result.best == NOWHERE) {
                half_points = 2 * (is_win(result.score) == challenges);
                break;
            }
            make(result.best);
        }
        once([&] { atomicAdd(&job.results[rule][half_points], 1); });
    } while (now() < deadline);
}
