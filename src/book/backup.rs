//! Saving results, and carrying them back up to every position that leads to them.

use std::collections::BTreeMap;

use super::advice::{Family, for_mover, for_opponent};
use super::editor::Editor;
use super::entry::{Assessment, Branch, Entry, LineHash, StoredSearch};
use super::error::Result;
use super::key::{Key, Stones};
use super::lookup::Lookup;
use super::snapshot::Snapshot;
use crate::eval::Score;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::rules::with_variant;
use crate::position::threats::Position;
use crate::search::{Bound, Line};

/// Which first moves a search looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// All but mirror images and moves that are proven to lose.
    All,
    /// All that are worth playing. A loss is then no proof.
    Worthwhile,
    /// Those that the user chose, so it says nothing of the position.
    Chosen,
}

/// Positions whose value may have changed. Keys sort by their number of stones.
type Stale = BTreeMap<Key, Game>;

fn add(stale: &mut Stale, game: Game) {
    stale.extend(Stones::of(&game).map(|stones| (stones.key().0, game)));
}

impl Editor<'_> {
    pub(super) fn save_search(
        &mut self,
        game: &Game,
        search: &StoredSearch,
        coverage: Coverage,
    ) -> Result<()> {
        let mut stale = self.add_path(game)?;
        for line in &search.lines {
            let mut child = game.clone();
            let is_legal = game.foul(line.moves[0]).is_none() && child.play(line.moves[0]).is_ok();
            if is_legal && (search.depth > 1 || line.score.is_proven()) {
                let score = for_opponent(line.score);
                // The line of a refuted move may be older than its refutation.
                let best = line.moves.get(1).copied().filter(|_| !score.is_win());
                let depth = search.depth.saturating_sub(1);
                let finding = Assessment { depth, ..Assessment::proof(score, best) };
                self.add_finding(child, finding, &mut stale)?;
            }
        }
        if coverage != Coverage::Chosen {
            let family = Family::of(self, game)?;
            self.update(game, |entry| {
                entry.searches.retain(|old| !family.outdates(old));
                entry.add_search(search.clone());
            })?;
            let Line { score, ref moves } = search.lines[0];
            let is_doubtful = score.is_loss() && coverage != Coverage::All;
            // A move that was left out as lost may hold out longer.
            let score = family.proven(Score::is_loss).map(|it| it.1).fold(score, Score::max);
            let score = if is_doubtful { score.unproven() } else { score };
            let (depth, nodes) = (search.depth, search.nodes);
            let finding = Assessment { depth, nodes, ..Assessment::proof(score, Some(moves[0])) };
            self.add_finding(game.clone(), finding, &mut stale)?;
        }
        add(&mut stale, game.clone());
        self.back_up(stale)
    }

    /// With no proof, it only lists the position.
    pub(super) fn save_proof(&mut self, game: &Game, proof: Option<Assessment>) -> Result<()> {
        let (mut stale, mut child) = (self.add_path(game)?, game.clone());
        if let Some(proof) = proof {
            if proof.best.is_some_and(|first| child.play(first).is_ok()) {
                let answer = Assessment::proof(for_opponent(proof.score), None);
                self.add_finding(child, answer, &mut stale)?;
            }
            self.add_finding(game.clone(), proof, &mut stale)?;
        }
        self.back_up(stale)
    }

    /// Adds all that another book holds, and returns the number of its positions.
    pub fn merge(&mut self, other: &Snapshot, progress: &mut dyn FnMut(u64)) -> Result<u64> {
        let (mut count, mut valued) = (0, Vec::new());
        for section in other.sections()? {
            self.add_section(section.rule, section.size);
        }
        other.scan(&[], |stones, entry| {
            valued.extend(entry.finding.map(|_| stones.key().0));
            self.add(&stones, entry)?;
            count += 1;
            progress(count);
            Ok(())
        })?;
        other.scan_proofs(|key, finding| self.add_proof(key, finding.into()))?;
        // The deepest go first, so that few positions are worked out twice.
        while !valued.is_empty() {
            let mut stale = Stale::new();
            for key in valued.split_off(valued.len().saturating_sub(4096)) {
                let Some(game) = key.stones().as_ref().map(Stones::game) else { continue };
                self.parents(&game)?.into_iter().for_each(|parent| add(&mut stale, parent.1));
                add(&mut stale, game);
            }
            self.back_up(stale)?;
        }
        Ok(count)
    }

    /// Lists the positions that the game went through, so that this one can be found from the
    /// first. Returns those that are new.
    fn add_path(&mut self, game: &Game) -> Result<Stale> {
        let (mut earlier, mut line, mut new) = (game.clone(), LineHash::default(), Stale::new());
        while earlier.undo() {}
        for &point in game.moves() {
            if self.get(&earlier)?.is_none() {
                add(&mut new, earlier.clone());
            }
            self.update(&earlier, |entry| entry.add_branch(Branch::bare(line, point)))?;
            line = line.after(point);
            earlier.make(point).expect("the game made this move");
        }
        self.update(game, |_| ())?;
        Ok(new)
    }

    fn add_finding(&mut self, game: Game, finding: Assessment, stale: &mut Stale) -> Result<()> {
        if self.revalue(&game, stale, |entry| entry.add_finding(finding))? {
            add(stale, game);
        }
        Ok(())
    }

    /// Tells whether the change gave the position another value. Its parents are then stale.
    fn revalue(
        &mut self,
        game: &Game,
        stale: &mut Stale,
        change: impl FnOnce(&mut Entry),
    ) -> Result<bool> {
        let is_changed = self.update(game, |entry| {
            let value = |entry: &Entry| (entry.finding, entry.backed_up);
            let old = value(entry);
            change(entry);
            value(entry) != old
        })?;
        if is_changed {
            self.parents(game)?.into_iter().for_each(|parent| add(stale, parent.1));
        }
        Ok(is_changed)
    }

    fn back_up(&mut self, mut stale: Stale) -> Result<()> {
        while let Some((_, game)) = stale.pop_last() {
            if game.outcome().is_some() {
                continue;
            }
            let family = Family::of(self, &game)?;
            let (proof, estimate) = (proof_from(&family, &game), estimate_from(&family));
            self.revalue(&game, &mut stale, |entry| {
                proof.into_iter().for_each(|proof| entry.add_finding(proof));
                entry.backed_up = estimate.filter(|_| entry.proof().is_none());
            })?;
        }
        Ok(())
    }
}

/// A win if one move is proven to win, and a loss if all that could hold are proven to lose.
fn proof_from(family: &Family, game: &Game) -> Option<Assessment> {
    if let Some((point, score)) = family.proven(Score::is_win).max_by_key(|win| win.1) {
        return Some(Assessment::proof(score, Some(point)));
    }
    let lost: Vec<_> = family.proven(Score::is_loss).collect();
    let &(longest, score) = lost.iter().max_by_key(|loss| loss.1)?;
    let (is_decided, replies) = with_variant!(game.rule(), V => {
        let position = Position::<V>::new(game.board(), game.side_to_move());
        (position.forced_result().is_some(), position.replies())
    });
    let may_hold = |point: &Point| replies.is_none_or(|replies| replies.points.contains(*point));
    let is_lost = |point| lost.iter().any(|loss| loss.0 == point);
    let others = replies.map_or(score, |replies| Score::loss_in(replies.others_lose_in));
    (!is_decided && game.legal_moves().filter(may_hold).all(is_lost))
        .then(|| Assessment::proof(score.max(others), Some(longest)))
}

/// The value that the children give a position, if it differs from its own.
fn estimate_from(family: &Family) -> Option<Assessment> {
    let Some(own) = family.entry.finding else {
        // Nothing is known of the other moves, so the best of these is only a bound.
        let moves = family.children.iter().filter_map(|(point, child)| {
            let value = child.searched_value().filter(|it| !it.score.is_proven())?;
            let (score, depth, best) = (for_mover(value.score), value.depth + 1, Some(*point));
            Some(Assessment { score, bound: Bound::Lower, depth, nodes: 0, best })
        });
        return moves.max_by_key(|value| value.score);
    };
    let lines = match family.entry.searches.first().filter(|search| search.depth >= own.depth) {
        Some(search) => search.lines.clone(),
        None => own.best.iter().map(|&best| Line { score: own.score, moves: vec![best] }).collect(),
    };
    // The search found no other move better than its last line.
    let others = lines.last().map_or(own.score, |line| line.score).unproven();
    let best = family.combine(&lines, own.depth, own.nodes).into_iter().next()?;
    let value = match best.score.unproven() {
        score if score >= others => Assessment { score, best: Some(best.moves[0]), ..own },
        _ => Assessment { score: others, bound: Bound::Upper, best: None, ..own },
    };
    (value != own).then_some(value)
}
