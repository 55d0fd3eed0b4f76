//! Replays steps against every defence, with the slow referee.

use ahash::AHashSet;
use arrayvec::ArrayVec;

use super::flaw::{Defect, Flaw};
use crate::position::board::{Bitboard, Board, Cell, Colour, Direction, Point, REACH};
use crate::position::rules::Rule;
use crate::position::rules::referee::{
    Ruling, judge, looks_like_double_three, makes_five, makes_five_along,
};
use crate::proof::lemma::Lemma;
use crate::proof::tree::{ProofStep, listed};
use crate::proof::zone::Zone;

/// So many checked steps are remembered, in about 20 MB.
const MOST_REMEMBERED: usize = 50_000;

/// Whether a defence outside the zone of the win after a pass is tried too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    Zones,
    Plain,
}

/// Each colour's empty points that would make five.
type Fives = [Vec<Point>; 2];

/// What answers the defences of one turn.
struct Answers<'a> {
    defences: &'a [(Point, usize)],
    otherwise: Option<usize>,
    links: &'a [(Option<Point>, Point)],
}

pub(super) struct Checker<'a> {
    rule: Rule,
    attacker: Colour,
    steps: &'a [ProofStep],
    thoroughness: Thoroughness,
    board: Board,
    stones: [Bitboard; 2],
    empty: Bitboard,
    line: Vec<Option<Point>>,
    /// Steps that have held, each with its stones, and the zone that it was added to.
    checked: AHashSet<(usize, [Bitboard; 2], u64)>,
    zones: u64,
    defences: u64,
}

impl<'a> Checker<'a> {
    /// `line` is how the board came about.
    pub fn new(
        (rule, attacker): (Rule, Colour),
        (board, line): (Board, &[Option<Point>]),
        steps: &'a [ProofStep],
        thoroughness: Thoroughness,
    ) -> Self {
        Self {
            rule,
            attacker,
            steps,
            thoroughness,
            stones: Colour::BOTH.map(|colour| board.points_holding(colour.into())),
            empty: board.points_holding(Cell::Empty),
            board,
            line: line.to_vec(),
            checked: AHashSet::new(),
            zones: 0,
            defences: 0,
        }
    }

    /// That the attacker, who is to move, wins by step 0. Returns how many defences were tried.
    pub fn check_steps(mut self) -> Result<u64, Flaw> {
        self.attack(0, &self.all_fives(), &mut { Zone::UNREAD })?;
        Ok(self.defences)
    }

    /// That the defender, who is to move, loses if the lemmas that the links lead to hold.
    pub fn check_lemma(
        mut self,
        Lemma { defences, otherwise, links }: &Lemma,
    ) -> Result<u64, Flaw> {
        let answers = Answers { defences, otherwise: *otherwise, links };
        self.defend(&answers, &self.all_fives(), &mut { Zone::UNREAD })?;
        Ok(self.defences)
    }

    fn all_fives(&self) -> Fives {
        let fives = |colour| self.empty.into_iter().filter(move |&it| self.is_five(it, colour));
        Colour::BOTH.map(|colour| fives(colour).collect())
    }

    fn flaw(&self, defect: Defect) -> Flaw {
        Flaw { line: self.line.clone(), defect }
    }

    fn is_foul(&self, point: Point, colour: Colour) -> bool {
        self.rule.has_fouls(colour)
            && matches!(judge(self.rule, &self.board, point, colour), Ruling::Foul(_))
    }

    fn check_legal(&self, point: Point) -> Result<(), Flaw> {
        let is_legal = self.empty.contains(point) && !self.is_foul(point, self.attacker);
        if is_legal { Ok(()) } else { Err(self.flaw(Defect::Illegal(point))) }
    }

    fn toggle(&mut self, point: Point, colour: Colour) {
        self.board.toggle(point, colour.into());
        self.stones[colour].toggle(point);
        self.empty.toggle(point);
    }

    /// Runs `check` with a stone or a pass added to the line.
    fn after<T>(
        &mut self,
        point: Option<Point>,
        colour: Colour,
        fives: &Fives,
        check: impl FnOnce(&mut Self, &Fives) -> T,
    ) -> T {
        point.into_iter().for_each(|point| self.toggle(point, colour));
        self.line.push(point);
        let fives = Colour::BOTH.map(|owner| {
            let old = fives[owner].iter().copied().filter(|&point| self.is_five(point, owner));
            let mut points: Vec<Point> = old.collect();
            // A new five point lies at an end of a run through the new stone, and lengthens it.
            if let Some(point) = point.filter(|_| owner == colour) {
                let is_five = |&(end, direction): &(Point, Direction)| {
                    self.empty.contains(end)
                        && makes_five_along(self.rule, &self.board, end, direction, owner)
                };
                points.extend(self.run_ends(point, colour).filter(is_five).map(|end| end.0));
            }
            points
        });
        let result = check(self, &fives);
        self.line.pop();
        point.into_iter().for_each(|point| self.toggle(point, colour));
        result
    }

    fn is_five(&self, point: Point, colour: Colour) -> bool {
        self.empty.contains(point) && makes_five(self.rule, &self.board, point, colour)
    }

    fn run_ends(&self, point: Point, colour: Colour) -> impl Iterator<Item = (Point, Direction)> {
        let end = move |(direction, sign): (Direction, i32)| {
            let mut cells = (1..=REACH).map(|steps| point.step(direction, sign * steps));
            Some((cells.find(|&point| !self.stones[colour].contains(point))?, direction))
        };
        Direction::ALL
            .into_iter()
            .flat_map(|direction| [(direction, -1), (direction, 1)])
            .filter_map(end)
    }

    fn attack(&mut self, index: usize, fives: &Fives, zone: &mut Zone) -> Result<(), Flaw> {
        let (attacker, steps) = (self.attacker, self.steps);
        if let Some(&five) = fives[attacker].first() {
            zone.add_five(five, self.rule);
            return Ok(());
        }
        let step = steps.get(index).ok_or_else(|| self.flaw(Defect::NoStep(index)))?;
        // Only a quiet step costs enough to be worth remembering.
        let key = step.otherwise.map(|_| (index, self.stones, zone.number));
        if key.as_ref().is_some_and(|key| self.checked.contains(key)) {
            return Ok(());
        }
        self.check_legal(step.play)?;
        zone.add(step.play);
        let answers = Answers { defences: &step.defences, otherwise: step.otherwise, links: &[] };
        self.after(Some(step.play), attacker, fives, |this, fives| {
            let may_become_foul = zone.is_read() && this.rule.has_fouls(attacker);
            if may_become_foul && looks_like_double_three(&this.board, step.play) {
                zone.add_board();
            }
            this.defend(&answers, fives, zone)
        })?;
        if self.checked.len() >= MOST_REMEMBERED {
            self.checked.clear();
        }
        self.checked.extend(key);
        Ok(())
    }

    /// Meets every legal defence, and a pass.
    fn defend(&mut self, answers: &Answers, fives: &Fives, zone: &mut Zone) -> Result<(), Flaw> {
        if let Some(&point) = fives[!self.attacker].first() {
            return Err(self.flaw(Defect::Five(point)));
        }
        zone.add_turn(self.stones[!self.attacker], self.empty);
        if let Some(&five) = fives[self.attacker].first() {
            zone.add_five(five, self.rule);
            return self
                .stoppers(five)
                .try_for_each(|it| self.meet(Some(it), answers, fives, zone));
        }
        self.zones += 1;
        let mut after_pass = Zone::new(self.zones);
        let pass = self.meet(None, answers, fives, &mut after_pass);
        zone.add_pass(&after_pass);
        let mut points = self.empty;
        let is_pass_linked = answers.links.iter().any(|link| link.0.is_none());
        if self.thoroughness == Thoroughness::Zones && pass.is_ok() && !is_pass_linked {
            let listed = answers.defences.iter().map(|defence| defence.0);
            let linked = answers.links.iter().filter_map(|link| link.0);
            points &= after_pass.near | listed.chain(linked).collect();
        }
        points.into_iter().try_for_each(|point| self.meet(Some(point), answers, fives, zone))?;
        pass
    }

    fn meet(
        &mut self,
        defence: Option<Point>,
        answers: &Answers,
        fives: &Fives,
        zone: &mut Zone,
    ) -> Result<(), Flaw> {
        self.defences += 1;
        let attacker = self.attacker;
        let link = answers.links.iter().find(|link| link.0 == defence);
        let is_met = self.after(defence, !attacker, fives, |this, fives| {
            match (link, listed(answers.defences, defence), answers.otherwise) {
                (Some(link), ..) => this.check_legal(link.1).map(|()| true),
                (_, Some(next), _) => this.attack(next, fives, zone).map(|()| true),
                (.., Some(next)) if defence.is_none() => {
                    this.attack(next, fives, zone).map(|()| true)
                }
                (.., Some(next)) => Ok(this.attack(next, fives, zone).is_ok()),
                _ => Ok(fives[attacker].first().map(|&it| zone.add_five(it, this.rule)).is_some()),
            }
        });
        match is_met {
            Ok(true) => Ok(()),
            // Whether it was a foul is asked last, since that is slow and seldom matters.
            _ if defence.is_some_and(|point| self.is_foul(point, !attacker)) => {
                zone.add_board();
                Ok(())
            }
            Ok(false) => Err(self.flaw(Defect::Unmet(defence))),
            Err(flaw) => Err(flaw),
        }
    }

    /// The defences after which the attacker's `five` is one no more. Each that could be one is
    /// tried: the referee reads nothing for a five but its runs and the cells that end them.
    fn stoppers(&mut self, five: Point) -> impl Iterator<Item = Point> + use<> {
        let (attacker, mut stoppers) = (self.attacker, ArrayVec::<Point, 8>::new());
        if self.rule.ends_block() || self.thoroughness == Thoroughness::Plain {
            stoppers.extend(self.run_ends(five, attacker).map(|end| end.0));
        }
        stoppers.retain(|&mut point| {
            self.empty.contains(point) && {
                self.board.toggle(point, (!attacker).into());
                let stops = !self.is_five(five, attacker);
                self.board.toggle(point, (!attacker).into());
                stops
            }
        });
        stoppers.into_iter().chain([five])
    }
}
