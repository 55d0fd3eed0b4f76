// Each warp plays games against itself, as src/app/training/selfplay.rs does, and leaves samples.
#pragma once

#include "arena.h"

constexpr int MOVES_PER_BLUNDER = 40, BRANCH_PERCENT = 15, RELABEL_SHARE = 4;
// Leaves room for a search with its VCFs.
constexpr int LONGEST_LINE = MAX_MOVES - MAX_PLY - 30;
constexpr float HINDSIGHT = 0.88f, LONG_HINDSIGHT = 0.97f;

// The samples of one rule and side to move. The newest replace the oldest.
struct Pool {
    Sample *samples;
    unsigned long long capacity, written;
};

struct Play {
    Arena arena;
    // For the positions of games, and for those of branches.
    Pool *pools, *branches;
    int *games_played;
};

INLINED void write_sample(Pool *pools, Turn turn, int rule) {
    Position &board = position();
    Pool &pool = pools[2 * rule + board.side()];
    Replies answers = replies();
    Points candidates =
        (answers.others_lose_in ? answers.points & board.empty() : board.near()) | only(turn.best);
    unsigned long long place = lane() == 0 ? atomicAdd(&pool.written, 1ull) % pool.capacity : 0;
    Sample &sample = pool.samples[from_lane(place, 0)];
    for (int colour : {BLACK, WHITE})
        if (lane() < SIDE) sample.rows[colour][lane()] = board.stones[colour][lane()] | candidates;
    once([&] {
        sample.value = turn.value;
        sample.outcome = turn.outcome;
        sample.score = turn.score;
        sample.best = turn.best;
        sample.width = board.width;
        sample.height = board.height;
        sample.rule = rule;
        sample.side = board.side();
    });
}

INLINED float win_rate(int score) {
    return 1 / (1 + expf(-clamp(float(score) / SCORE_SCALE, -30.f, 30.f)));
}

// Searches, and notes a random position of the tree as its branch.
INLINED Result think_and_branch(Random &random, int nodes) {
    int node = position().moves_made + random.below(nodes);
    once([&] {
        worker().branch_node = node;
        worker().branch_length = 0;
    });
    return think(nodes);
}

// A search evaluates few positions that a good game would reach, so this leaves samples of the
// last search's branch, and perhaps of that one's, and so on.
INLINED void follow_branches(Random &random, Pool *pools, int rule, int nodes) {
    Worker &self = worker();
    int start = self.position.move_count;
    do {
        if (!self.branch_length || self.position.move_count + self.branch_length > LONGEST_LINE)
            break;
        for (int index = 0; index < self.branch_length; index++) make(self.branch[index]);
        Result result = think_and_branch(random, nodes);
        float rate = win_rate(result.score);
        if (result.best != NOWHERE) {
            write_sample(pools, {int16_t(result.best), int16_t(result.score), false, rate, rate},
                         rule);
        }
    } while (random.below(2));
    while (self.position.move_count > start) undo();
}

// Plays until the threats decide the game, or it is given up. Returns the mover's result then.
INLINED float play_out(Random &random, Turn *turns, Pool *branches, int rule, int nodes) {
    Position &board = position();
    int area = board.width * board.height;
    int longest = min(board.has_fouls ? 175 : area > 300 ? 165 : 115, area - 8);
    for (;;) {
        if (int plies = forced_result().plies) return plies > 0;
        if (board.move_count >= longest) return 0.5f;
        bool is_forced = board.faces_five();
        Result result = think_and_branch(random, is_forced ? 1 : nodes);
        if (result.best == NOWHERE) return 0;
        once([&] {
            turns[board.move_count] = {int16_t(result.best), int16_t(result.score), is_forced};
        });
        if (random.below(100) < BRANCH_PERCENT && !is_forced)
            follow_branches(random, branches, rule, nodes);
        int blunder = NOWHERE;
        if (random.below(MOVES_PER_BLUNDER) == 0 && !is_proven(result.score) &&
            !board.has(!board.side(), OPEN_FOUR | FIVE)) {
            blunder =
                random.near(board.earlier_move(random.between(1, min(board.move_count, 4))), 2);
        }
        make(blunder == NOWHERE ? result.best : blunder);
    }
}

// Takes back the game's moves down to `start`. On the way it looks harder for a win wherever the
// mover had one at its next turn.
INLINED void relabel(Turn *turns, uint16_t *played, int start, int nodes) {
    Position &board = position();
    int end = board.move_count;
    // A bit for each colour.
    unsigned wins_next = forced_result().plies > 0 ? 1 << board.side() : 1 << !board.side();
    while (board.move_count > start) {
        undo();
        int number = board.move_count, side = board.side();
        Turn &turn = turns[number];
        if (turn.is_forced) continue;
        if (wins_next >> side & 1 && !is_proven(turn.score)) {
            Result result = think(RELABEL_SHARE * nodes);
            once([&] {
                if (!is_win(result.score)) return;
                turn.best = result.best;
                turn.score = result.score;
                if (played[number] == result.best && number + 1 < end)
                    turns[number + 1].score = -result.score - 1;
            });
        }
        wins_next = (wins_next & ~(1 << side)) | is_win(turn.score) << side;
    }
}

// Blends each search's score with those that followed, up to the next random move: TD(λ).
INLINED void blend(Turn *turns, const uint16_t *played, int start, int end, float result) {
    float value = result, outcome = result;
    for (int number = end - 1; number >= start; number--) {
        Turn &turn = turns[number];
        bool goes_on = played[number] == turn.best && !is_proven(turn.score);
        float own = win_rate(turn.score);
        auto with = [&](float next, float hindsight) {
            return own + (1 - next - own) * (!goes_on ? 0 : turn.is_forced ? 1 : hindsight);
        };
        turn.value = value = with(value, HINDSIGHT);
        turn.outcome = outcome = with(outcome, LONG_HINDSIGHT);
    }
}

KERNEL(WARPS) void play_games(Play job) {
    const Arena &arena = job.arena;
    Position &board = position();
    Random random = arena.random();
    Turn *turns = arena.scratch[warp()][0].turns;
    int rule = arena.rules[multiprocessor()];
    uint64_t deadline = now() + arena.milliseconds * 1000000;
    do {
        int width = rule == FREESTYLE && random.below(2) ? 20 : 15, height = width;
        if (random.below(30) == 0) {
            width = random.between(7, SIDE);
            height = random.between(7, SIDE);
        }
        arena.begin_game(rule, width, height, random.bits());
        int nodes = arena.nodes * random.between(80, 120) / 100;
        int spread = random.below(4);
        open(random, nodes, spread == 3 ? 350 : 50 + 45 * spread);
        int start = board.move_count;
        float result = play_out(random, turns, job.branches, rule, nodes);
        int end = board.move_count;
        uint16_t *played = arena.scratch[warp()][0].played;
        for (int number = lane(); number < end; number += 32) played[number] = board.moves[number];
        __syncwarp();
        relabel(turns, played, start, nodes);
        once([&] {
            blend(turns, played, start, end, result);
            atomicAdd(job.games_played, 1);
        });
        for (int number = start; number < end; number++) {
            // The search never asks the network about the block of a four.
            if (!turns[number].is_forced) write_sample(job.pools, turns[number], rule);
            make(played[number]);
        }
    } while (now() < deadline);
}
