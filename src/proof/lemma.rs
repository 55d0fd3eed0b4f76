//! The parts of a proof that has quiet moves.

use ahash::AHashMap;
use serde::{Deserialize, Serialize};

use super::tree::{ProofStep, listed};
use crate::position::board::Point;

/// That the side to move loses in one position. It says what answers each defence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lemma {
    /// As in a [`ProofStep`].
    pub defences: Vec<(Point, usize)>,
    pub otherwise: Option<usize>,
    /// Defences, or a pass, each with an answer that leads to the position of another lemma.
    pub links: Vec<(Option<Point>, Point)>,
}

impl Lemma {
    pub fn link(&self, defence: Option<Point>) -> Option<Point> {
        self.links.iter().find(|link| link.0 == defence).map(|link| link.1)
    }

    /// The step that answers a defence that has no link.
    pub fn after(&self, defence: Option<Point>) -> Option<usize> {
        listed(&self.defences, defence).or(self.otherwise)
    }
}

/// A lemma with the steps that it needs. A step comes after those that it names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refutation {
    pub lemma: Lemma,
    pub steps: Vec<ProofStep>,
    /// The most plies that the five can take.
    pub plies: usize,
}

impl Refutation {
    pub fn turned(mut self, turn: impl Fn(Point) -> Point) -> Self {
        let turn_defences = |defences: &mut Vec<(Point, usize)>| {
            defences.iter_mut().for_each(|defence| defence.0 = turn(defence.0));
            defences.sort_unstable();
        };
        for step in &mut self.steps {
            step.play = turn(step.play);
            turn_defences(&mut step.defences);
        }
        turn_defences(&mut self.lemma.defences);
        self.lemma.links.iter_mut().for_each(|link| *link = (link.0.map(&turn), turn(link.1)));
        self
    }
}

/// Steps, of which no two are equal. A step names no position, so one serves for many.
#[derive(Default)]
pub struct Steps {
    pub all: Vec<ProofStep>,
    numbers: AHashMap<ProofStep, usize>,
}

impl Steps {
    /// Returns the step's number.
    pub fn add(&mut self, step: ProofStep) -> usize {
        *self.numbers.entry(step).or_insert_with_key(|step| {
            self.all.push(step.clone());
            self.all.len() - 1
        })
    }

    /// Adds those of `steps` that `lemma` needs, and returns it with their new numbers.
    pub fn adopt(&mut self, lemma: &Lemma, steps: &[ProofStep]) -> Lemma {
        let mut numbers = vec![None; steps.len()];
        let mut copy = |number| self.copy(number, steps, &mut numbers);
        Lemma {
            otherwise: lemma.otherwise.map(&mut copy),
            defences: lemma.defences.iter().map(|&(point, next)| (point, copy(next))).collect(),
            links: lemma.links.clone(),
        }
    }

    fn copy(&mut self, number: usize, steps: &[ProofStep], numbers: &mut [Option<usize>]) -> usize {
        if let Some(new) = numbers[number] {
            return new;
        }
        let mut step = steps[number].clone();
        for next in step.otherwise.iter_mut().chain(step.defences.iter_mut().map(|it| &mut it.1)) {
            *next = self.copy(*next, steps, numbers);
        }
        *numbers[number].insert(self.add(step))
    }
}
