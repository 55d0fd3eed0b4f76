// Results that need no search, lines of fours, and the moves that can answer a threat, as in
// src/position/threats/defence.rs and src/proof/quick_vcf.rs.
#pragma once

#include "position.h"

// A win that starts with `first`. With no plies there is none, and with `LOST` the opponent has
// one.
struct Forced {
    int16_t first, plies;
};

constexpr int LOST = -2;
constexpr Forced UNDECIDED = {NOWHERE, 0};

// The only moves that may hold, and how soon all others lose. That is 0 if there is no threat.
struct Replies {
    Points points;
    int others_lose_in;
};

// The points that stop every five that the opponent threatens.
CALLED Points blocks() {
    Position &self = position();
    int attacker = !self.side();
    Points fives = points(attacker, FIVE), common = self.empty();
    if (!self.ends_block) return count(fives) == 1 ? fives : 0;
    FOR_EACH (five, fives) {
        for (int direction = 0; direction < 4; direction++) {
            if (self.shape(five, direction, attacker) != FIVE_SHAPE) continue;
            common &= self.spoilers(five, direction, attacker) | only(five);
        }
    }
    return common;
}

INLINED int first_legal(Points candidates) {
    FOR_EACH (point, candidates) {
        if (!is_foul(point)) return point;
    }
    return NOWHERE;
}

CALLED Forced forced_result() {
    Position &self = position();
    int side = self.side(), plies = 1;
    unsigned kinds = FIVE;
    if (!self.has(side, FIVE)) {
        if (self.faces_five())
            return first_legal(blocks()) == NOWHERE ? Forced{NOWHERE, LOST} : UNDECIDED;
        if (self.has(side, OPEN_FOUR)) {
            kinds = OPEN_FOUR;
            plies = 3;
        } else if (self.has(side, FOUR_THREE | DOUBLE_THREE) && !self.is_restricted(side) &&
                   !self.has(!side, FOURS)) {
            kinds = self.has(side, FOUR_THREE) ? FOUR_THREE : DOUBLE_THREE;
            plies = 5;
        } else {
            return UNDECIDED;
        }
    }
    int first = first_legal(points(side, kinds));
    return first == NOWHERE ? UNDECIDED : Forced{int16_t(first), int16_t(plies)};
}

// `point`, and the points that lessen a four that `attacker` would make there.
INLINED Points four_spoilers(int point, int attacker) {
    Points found = only(point);
#pragma unroll 1
    for (int direction = 0; direction < 4; direction++)
        if (position().shape(point, direction, attacker) >= FOUR_SHAPE)
            found |= position().spoilers(point, direction, attacker);
    return found;
}

// The answers to the opponent's four or open three. Fouls are not removed.
CALLED Replies replies() {
    Position &self = position();
    int attacker = !self.side();
    if (self.faces_five()) return {blocks(), 2};
    if (!self.has(attacker, OPEN_FOUR)) return {};
    Replies found = {~0u, 0};
    FOR_EACH (point, points(attacker, OPEN_FOUR)) {
        if (!self.is(point, attacker, SUSPECT))
            found = {found.points & four_spoilers(point, attacker), 4};
    }
    return {found.points | points(!attacker, FOURS), found.others_lose_in};
}

INLINED bool may_trap() {
    int defender = !position().side();
    return position().is_restricted(defender) && position().has(defender, FOUL | DOUBLE_THREE);
}

// Where an earlier stone of the defender's could upset the four on `point`.
INLINED Points zone_of_four(int point) {
    Position &self = position();
    if (self.is(point, self.side(), SUSPECT)) return ~0u;
    return self.ends_block ? star(point, REACH) : four_spoilers(point, self.side());
}

// The defender's block, and the points that would make it a four or more.
INLINED Points zone_of_block(int point) {
    Position &self = position();
    Points zone = only(point);
#pragma unroll 1
    for (int direction = 0; direction < 4; direction++) {
        int shape = self.shape(point, direction, self.side());
        if (shape == CLOSED_THREE_SHAPE) zone |= self.gains(point, direction, self.side());
        if (shape > CLOSED_THREE_SHAPE) zone |= along(point, direction, ALL_STEPS);
    }
    return zone;
}

// One ply of a line of fours and blocks.
struct Vcf {
    // So far. The defender's is the longest of the wins that its blocks allow.
    Forced win;
    Points zone, urgent_moves, other_moves;
};

// Only fours in line with the `previous` one are played.
INLINED Vcf open_attack(int previous, bool maps_zone) {
    Position &self = position();
    int side = self.side();
    Forced forced = forced_result();
    // The longer static wins are played out, since that is what maps their zone.
    if (forced.plies > 0 && !maps_zone) return {forced};
    if (forced.plies > 0 && forced.plies <= 3) return {forced, zone_of_four(forced.first)};
    if (forced.plies == LOST || !self.has(side, FOURS)) return {UNDECIDED};
    if (self.faces_five()) return {UNDECIDED, 0, blocks() & points(side, FOURS)};
    Points fours = points(side, FOUR_PLUS | (may_trap()            ? FOUR
                                             : previous != NOWHERE ? BUILDING_FOUR
                                                                   : 0));
    return {UNDECIDED, 0, points(side, FOUR_THREE),
            previous == NOWHERE ? fours : fours & star(previous, 4)};
}

// Looks for a VCF within so many `moves`.
CALLED Vcf attack(int moves, bool maps_zone) {
    constexpr int MOST_PLIES = 24;
    Position &self = position();
    int last_move = self.moves_made + moves, ply = 0;
    Vcf stack[MOST_PLIES], vcf;
    for (bool is_new = true;;) {
        bool attacks = ply % 2 == 0;
        if (is_new) {
            vcf = attacks ? open_attack(ply ? self.earlier_move(2) : NOWHERE, maps_zone)
                          : Vcf{{NOWHERE, 2}, 0, blocks()};
        }
        int point = NOWHERE;
        if (attacks ? !vcf.win.plies && self.moves_made < last_move && ply < MOST_PLIES
                    : vcf.win.plies) {
            if ((point = take_first(vcf.urgent_moves)) == NOWHERE)
                point = take_first(vcf.other_moves);
        }
        is_new = point != NOWHERE && !is_foul(point);
        if (is_new) {
            stack[ply++] = vcf;
            make(point);
        } else if (point != NOWHERE) {
            if (!attacks) vcf.zone = ~0u;
        } else if (ply == 0) {
            return vcf;
        } else {
            Vcf after = vcf;
            point = self.earlier_move(1);
            vcf = stack[--ply];
            // Only so does the compiler know that all lanes have the same.
            vcf.win.plies = from_lane(int(vcf.win.plies), 0);
            undo();
            vcf.win = {int16_t(point),
                       int16_t(after.win.plies ? max(vcf.win.plies + 0, after.win.plies + 1) : 0)};
            if (maps_zone && after.win.plies)
                vcf.zone |= after.zone | (attacks ? zone_of_block(point) : zone_of_four(point));
        }
    }
}

// Each four costs far more here than in the engine's sketches.
constexpr int VCF_MOVES = 14;

INLINED Forced find_vcf() {
    Position &self = position();
    unsigned kinds = FOUR_PLUS | FOUR_THREE | OPEN_FOUR | (may_trap() ? FOUR : 0);
    return self.has(self.side(), kinds) ? attack(VCF_MOVES, false).win : UNDECIDED;
}

// If the opponent would have a VCF after a pass, the moves that may stop it.
CALLED Replies vcf_threat() {
    Position &self = position();
    make(NOWHERE);
    Vcf vcf = attack(VCF_MOVES, true);
    undo();
    // A win that hangs on a foul has no zone, since a stone anywhere may change that.
    if (!vcf.win.plies || !any(self.empty() & ~vcf.zone)) return {};
    return {vcf.zone | points(self.side(), FOURS), vcf.win.plies + 1};
}
