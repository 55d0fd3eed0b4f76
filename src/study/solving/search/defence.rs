//! Refuting every defence to a move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Halt, Models, Recall, Search, Task};
use crate::book::{BookError, Finding};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::symmetry::are_twins;
use crate::proof::Win;
use crate::proof::lemma::Refutation;
use crate::proof::refuter::{Draft, Trial};
use crate::study::solving::tree::{Attack, Cost, Defences, SUNK_SHARE, State, cost_at_sight};

/// The shards part at the first move that leaves so many defences open.
const LEAST_TO_SHARE: usize = 8;

/// How the defender stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// In at most so many plies.
    Lost(usize),
    /// This shard has refuted its share of the defences.
    Elsewhere,
    Open(Cost),
}

impl Search<'_> {
    /// Works on a position in which the defender is to move. `model` gives the lemma of a like
    /// position to start from, and `keep` gets the new one.
    pub fn defend(
        &self,
        task: Task,
        (node, spent): (&mut Option<Box<Defences>>, &mut Cost),
        model: impl FnOnce() -> Option<Arc<Refutation>>,
        keep: impl FnOnce(Arc<Refutation>),
    ) -> Result<Standing, Halt> {
        match self.ledger.get(task.game)? {
            Some(Finding::Loss(refutation)) => return Ok(Standing::Lost(refutation.plies)),
            Some(Finding::Win(_)) => return Ok(Standing::Open(Cost::INFINITY)),
            _ => {}
        }
        let mut defences = node.take().unwrap_or_else(|| {
            let draft = model().map_or_else(Draft::default, |model| Draft::like(&model));
            Box::new(Defences { draft, ..Defences::default() })
        });
        self.progress.enter(task.game.moves(), defences.cost(), defences.open.len());
        *spent += f32::from(!defences.is_drafted) - defences.spent();
        let may_fall = self.draft(task, &mut defences)?;
        if defences.is_drafted {
            self.answer_open(task, &mut defences)?;
        }
        *spent += defences.spent();
        self.progress.leave(task.game.moves());
        if !may_fall {
            return Ok(Standing::Open(Cost::INFINITY));
        }
        if !defences.is_done() {
            return Ok(Standing::Open(node.insert(defences).cost()));
        }
        if !defences.open.is_empty() {
            return Ok(Standing::Elsewhere);
        }
        let link = |&defence: &Option<Point>| {
            Ok((defence, self.win_after(task.game, defence)?.ok_or(BookError::Incomplete)?))
        };
        let links = defences.deferred.iter().map(link).collect::<Result<Vec<_>, BookError>>()?;
        let refutation = defences.draft.finish(&links);
        self.ledger.put(task.game, Finding::Loss(refutation.clone()))?;
        self.progress.count_lemma();
        let plies = refutation.plies;
        keep(Arc::new(refutation));
        Ok(Standing::Lost(plies))
    }

    fn win_after(&self, game: &Game, defence: Option<Point>) -> Result<Option<Win>, BookError> {
        let finding = self.ledger.get(&after(game, defence))?;
        Ok(if let Some(Finding::Win(win)) = finding { Some(win) } else { None })
    }

    /// Tries the defences against threats, while the cost stays within the limit. Returns false if
    /// the defender can make five.
    fn draft(&self, task: Task, defences: &mut Defences) -> Result<bool, Halt> {
        self.tools.with(|tools| {
            tools.refuter.set(task.game);
            while !defences.is_drafted && defences.cost() <= task.limit && !task.is_recalled() {
                self.check_time()?;
                match tools.refuter.try_next(&mut defences.draft) {
                    Trial::Refuted => self.progress.count_refuted(),
                    Trial::Finished => defences.is_drafted = true,
                    Trial::Failed => return Ok(false),
                    Trial::Open { defence, value } => {
                        let is_twin = |other: &Option<Point>| {
                            other
                                .zip(defence)
                                .is_some_and(|pair| are_twins(task.game, pair.0, pair.1))
                        };
                        if !defences.deferred.iter().any(is_twin)
                            && self.win_after(task.game, defence)?.is_none()
                        {
                            defences.open.push((defence, Attack::new(cost_at_sight(value))));
                        }
                        defences.deferred.push(defence);
                    }
                }
            }
            Ok(true)
        })
    }

    /// Proves the open defences, the hardest first.
    fn answer_open(&self, mut task: Task, defences: &mut Defences) -> Result<(), Halt> {
        let is_wide = defences.deferred.len() >= LEAST_TO_SHARE;
        if let Some(shard) = task.shard.take_if(|_| is_wide) {
            for (defence, node) in &mut defences.open {
                let place = defence.map(|point| [point.column() as u8, point.row() as u8]);
                if !shard.owns(crc32fast::hash(&place.unwrap_or_default())) {
                    node.state = State::Elsewhere;
                }
            }
        }
        let models = Models::default();
        while !defences.is_done() && defences.cost() <= task.limit && !task.is_recalled() {
            defences.open.sort_by(|first, second| second.1.cost().total_cmp(&first.1.cost()));
            // The engine's view of all comes first, since it tells which is the hardest.
            let open = || defences.open.iter().filter(|open| open.1.is_open());
            match open().count() > 1 && open().any(|open| open.1.choices.is_empty()) {
                true => self.each_open(task, defences, |task, node| self.survey(task.game, node)),
                false => {
                    self.each_open(task, defences, |task, node| self.attack(task, node, &models))
                }
            }?;
            let proven = defences.open.extract_if(.., |open| open.1.state == State::Won);
            defences.spent_on_proven += proven.map(|open| open.1.spent).sum::<Cost>();
        }
        Ok(())
    }

    /// Does `work` after each open defence, on all threads, until the cost is above the limit.
    fn each_open(
        &self,
        task: Task,
        defences: &mut Defences,
        work: impl Fn(Task, &mut Attack) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let (line, total) = (task.game.moves(), Mutex::new(defences.cost()));
        let recall = Recall { is_raised: AtomicBool::new(false), above: task.recall };
        let task = Task { recall: Some(&recall), ..task };
        let mut open: Vec<_> = defences.open.iter_mut().filter(|open| open.1.is_open()).collect();
        self.progress.enter(line, *total.lock(), open.len());
        open.iter_mut().par_bridge().try_for_each(|(defence, node)| {
            if task.is_recalled() {
                return Ok(());
            }
            let before = node.cost();
            let limit = before + (task.limit - *total.lock()).max(0.0);
            work(Task { game: &after(task.game, *defence), limit, ..task }, node)?;
            let mut total = total.lock();
            *total += node.cost() - before;
            if !node.is_open() {
                *total += node.spent * SUNK_SHARE;
                self.progress.close_reply(line);
            }
            recall.is_raised.fetch_or(node.cost() > limit || *total > task.limit, Relaxed);
            Ok(())
        })
    }
}

fn after(game: &Game, defence: Option<Point>) -> Game {
    game.after(defence).expect("the defence is legal")
}
