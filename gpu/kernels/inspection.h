// The position of a sample as self-play sees it, for the tests to compare with the engine.
#pragma once

#include "arena.h"

struct Findings {
    int value, rise, fall, score, best;
    int logits[AREA], is_foul[AREA];
};

struct Inspection {
    Arena arena;
    const Sample *samples;
    Findings *findings;
};

KERNEL(WARPS) void inspect_sample(Inspection job) {
    const Sample &sample = job.samples[warp()];
    Findings &findings = job.findings[warp()];
    job.arena.begin_game(sample.rule, sample.width, sample.height, job.arena.random().bits());
    Points candidates = sample.candidates();
    Points black = sample.row(BLACK) ^ candidates, white = sample.row(WHITE) ^ candidates;
    while (any(black | white))
        make(position().side() == BLACK ? take_first(black) : take_first(white));
    // The search comes first, so that the evaluator has had to follow many moves.
    Result result = think(job.arena.nodes);
    StaticEvaluation evaluation = evaluate();
    findings.value = evaluation.value;
    findings.rise = evaluation.rise;
    findings.fall = evaluation.fall;
    findings.score = result.score;
    findings.best = result.best;
    FOR_EACH (point, position().empty()) {
        findings.is_foul[point] = is_foul(point);
    }
    int count = policy(candidates);
    for (int index = lane(); index < count; index += 32)
        findings.logits[evaluator().list[index]] = evaluator().logits[index];
}
