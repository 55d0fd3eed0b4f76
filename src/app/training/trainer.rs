//! Epochs, the learning rate's schedule, validation and checkpoints.

use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::{Batch, Dataset};
use super::gradient::{Learner, Metrics, Phase};
use super::optimiser::Optimiser;
use super::parameters::{BLOCKS, FloatWeights};
use crate::eval::network::Weights;
use crate::eval::network::layout::VIEW;
use crate::eval::network::simd::{InstructionSet, with_kernels};
use crate::support::envelope::{Envelope, EnvelopeError};
use crate::support::random::item_random;

/// The samples that one thread takes for a step.
const BATCH: usize = 512;
const WARM_UP_STEPS: f32 = 200.0;

const ENVELOPE: Envelope = Envelope { magic: b"KGTSUCKP", version: 1, name: "checkpoint" };

#[derive(Clone, Debug)]
pub struct Schedule {
    pub epochs: u32,
    pub rate: f32,
    pub decay: f32,
    pub seed: u64,
    /// The batches of one step. They run in parallel, but the result does not depend on that.
    pub batches_per_step: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckpointError {
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
    #[error("the checkpoint is of a run with other games or settings")]
    OtherRun,
}

pub struct Trainer<'a> {
    dataset: &'a Dataset,
    plan: Schedule,
    parameters: FloatWeights,
    optimiser: Optimiser,
    learners: Vec<Learner>,
    pub epochs_done: u32,
}

impl<'a> Trainer<'a> {
    /// Starts from `weights`, or else from random ones.
    pub fn new(dataset: &'a Dataset, plan: Schedule, weights: Option<&Weights>) -> Self {
        let random = || FloatWeights::random(&mut Rng::with_seed(plan.seed));
        Self {
            dataset,
            parameters: weights.map_or_else(random, FloatWeights::from_weights),
            optimiser: Optimiser::new(),
            learners: (0..plan.batches_per_step).map(|_| Learner::new()).collect(),
            epochs_done: 0,
            plan,
        }
    }

    /// Trains on every sample once, telling `progress` how many more are done after each step.
    pub fn epoch(&mut self, mut progress: impl FnMut(usize)) -> Metrics {
        let random = &mut item_random(self.plan.seed, self.epochs_done);
        let mut samples = self.dataset.training.clone();
        samples.shuffle(random);
        let mut batches = samples.batches(BATCH);
        random.shuffle(&mut batches);
        let steps = batches.len().div_ceil(self.learners.len()) as u64;
        let mut total = Metrics::default();
        for (step, batches) in
            (u64::from(self.epochs_done) * steps..).zip(batches.chunks(self.learners.len()))
        {
            let metrics = self.run(batches, Phase::Learn);
            let remaining = 1.0 - step as f32 / (u64::from(self.plan.epochs) * steps) as f32;
            let rate = self.plan.rate * remaining * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let mut gradients: Vec<_> =
                self.learners.iter_mut().map(|learner| &mut learner.gradient).collect();
            with_kernels!(InstructionSet::fastest(), _kernels => {
                self.optimiser.step(&mut self.parameters, &mut gradients, step, rate, self.plan.decay)
            });
            progress(metrics.samples);
            total += metrics;
        }
        self.epochs_done += 1;
        total
    }

    /// Measures the held-out games.
    pub fn validate(&mut self) -> Metrics {
        let mut total = Metrics::default();
        for batches in self.dataset.held_out.batches(BATCH).chunks(self.learners.len()) {
            total += self.run(batches, Phase::Measure);
        }
        total
    }

    fn run(&mut self, batches: &[Batch], mode: Phase) -> Metrics {
        let work = self.learners.par_iter_mut().zip(batches);
        let parts: Vec<Metrics> = work
            .map(|(learner, &batch)| learner.run(&self.parameters, self.dataset, batch, mode))
            .collect();
        let mut total = Metrics::default();
        parts.into_iter().for_each(|part| total += part);
        total
    }

    pub fn weights(&self) -> Weights {
        self.parameters.to_weights()
    }

    /// Tells this run from others, so that it is not resumed from their checkpoints.
    fn identity(&self) -> Vec<u8> {
        let Schedule { epochs, rate, decay, seed, batches_per_step } = self.plan;
        let counts = [self.dataset.training.count() as u64, batches_per_step as u64, seed];
        let settings = [epochs, rate.to_bits(), decay.to_bits()];
        counts
            .into_iter()
            .flat_map(u64::to_le_bytes)
            .chain(settings.into_iter().flat_map(u32::to_le_bytes))
            .collect()
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        let mut body = self.identity();
        body.extend(self.epochs_done.to_le_bytes());
        for part in [&self.parameters, &self.optimiser.means, &self.optimiser.variances] {
            body.extend(part.0.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        }
        ENVELOPE.wrap(&body)
    }

    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), CheckpointError> {
        let body = ENVELOPE.open(checkpoint)?;
        let state = body.strip_prefix(&self.identity()[..]).ok_or(CheckpointError::OtherRun)?;
        let (&epochs_done, state) = state.split_first_chunk().ok_or(ENVELOPE.damaged())?;
        if state.len() != 3 * BLOCKS * VIEW * size_of::<f32>() {
            return Err(ENVELOPE.damaged().into());
        }
        self.epochs_done = u32::from_le_bytes(epochs_done);
        let parts =
            [&mut self.parameters, &mut self.optimiser.means, &mut self.optimiser.variances];
        let values = parts.into_iter().flat_map(|part| part.0.as_flattened_mut());
        values
            .zip(state.as_chunks().0)
            .for_each(|(value, bytes)| *value = f32::from_le_bytes(*bytes));
        Ok(())
    }
}
