// What a warp needs to play a game: its rule, its memory and a network.
#pragma once

#include "opening.h"

// The warps of a multiprocessor. More would fill its shared memory, and play no faster.
constexpr int WARPS = 20;
constexpr int FREESTYLE = 0;

struct Network {
    // For each rule and side to move.
    const Head *heads;
    const uint4 *rows;
};

struct Turn {
    int16_t best, score;
    bool is_forced;
    float value, outcome;
};

// What a warp keeps outside shared memory.
struct Scratch {
    Table table;
    History history;
    Stack stack;
    uint4 channels[4 * PADDED_AREA];
    Turn turns[MAX_MOVES];
    uint16_t played[MAX_MOVES];
};

struct Arena {
    const Tables *tables;
    // The rule of each multiprocessor. With only one, its heads stay in the cache.
    const int *rules;
    // Two for each warp, since each player of a match has its own.
    Scratch (*scratch)[2];
    Network network;
    uint64_t seed, nodes, milliseconds;

    INLINED Random random() const { return {mixed(seed) + mixed(~warp())}; }

    // Lets a player search, until the other one is seated.
    INLINED void seat(int player, Network own, int rule) const {
        Worker &self = worker();
        Scratch &memory = scratch[warp()][player];
        once([&] {
            self.table = &memory.table;
            self.history = &memory.history;
            self.stack = &memory.stack;
            self.branch_node = INT32_MAX;
            self.evaluator.channels = memory.channels;
            self.evaluator.rows = own.rows + 4 * tables[rule].first_row;
            self.evaluator.heads[BLACK] = &own.heads[2 * rule];
            // The sides differ only where there are fouls.
            self.evaluator.heads[WHITE] = &own.heads[2 * rule + tables[rule].has_fouls];
        });
        self.evaluator.reset();
    }

    INLINED void begin_game(int rule, int width, int height, uint64_t salt) const {
        position().reset(&tables[rule], width, height, salt);
        for (Scratch &memory : scratch[warp()]) memory.history.reset();
        seat(0, network, rule);
    }
};

// The same in all lanes.
INLINED uint64_t now() { return from_lane(nanoseconds(), 0); }
