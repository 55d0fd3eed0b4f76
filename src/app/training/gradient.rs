//! The loss of a batch, and its gradient.

use std::fmt;
use std::ops::AddAssign;

use super::dataset::{Batch, Dataset, Sample};
use super::float::{Channels, Pass, add_scaled, clip, rounded};
use super::parameters::{BLOCKS, Block, FloatWeights};
use crate::eval::Score;
use crate::eval::network::features::{FACTORS, FACTORS_PER_ROW, Features};
use crate::eval::network::layout::{
    CHANNEL_ONE, FACTOR_ONE, FILTER, FILTER_ONE, HEAD, ROW_LIMIT, Role, VIEW, WEIGHT_ONE,
    head_limits,
};
use crate::eval::network::simd::{InstructionSet, with_kernels};
use crate::position::board::{Bitboard, Board, Colour, Direction, Size};
use crate::position::rules::Rule;

/// The shares of the policy and the swings in the loss, beside the value's share of 1.
pub const POLICY_WEIGHT: f32 = 0.25;
pub const SWING_WEIGHT: f32 = 0.1;
/// Beyond this logit a game is decided, and a difference means nothing.
const DECIDED: f32 = 6.0;
pub const GREATEST_SWING: f32 = 4.0;
const NO_SLOT: u16 = u16::MAX;

/// Sums over samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Metrics {
    pub samples: usize,
    /// Cross-entropy, less the least that the targets allow.
    pub value_loss: f64,
    /// Half the squared errors of the rise and the fall.
    pub swing_loss: f64,
    /// Cross-entropy, without regard to [`importance`].
    pub policy_loss: f64,
    /// The samples whose best move was ranked first, and among the first ten.
    pub top_1: usize,
    pub top_10: usize,
}

impl AddAssign for Metrics {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.value_loss += other.value_loss;
        self.swing_loss += other.swing_loss;
        self.policy_loss += other.policy_loss;
        self.top_1 += other.top_1;
        self.top_10 += other.top_10;
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.samples == 0 {
            return formatter.write_str("no positions");
        }
        let sums = [
            self.value_loss,
            self.swing_loss,
            self.policy_loss,
            100.0 * self.top_1 as f64,
            100.0 * self.top_10 as f64,
        ];
        let [value, swing, policy, top_1, top_10] = sums.map(|sum| sum / self.samples as f64);
        write!(
            formatter,
            "value loss {value:.4}, swing loss {swing:.3}, policy loss {policy:.3}, \
             top-1 {top_1:.1}%, top-10 {top_10:.1}%"
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Measure,
    /// With weights rounded as the engine will round them, so that training allows for that.
    Learn,
    /// Without rounding, which finite differences need.
    #[cfg(test)]
    LearnSmoothly,
}

/// A sparse gradient.
pub struct Gradient {
    pub blocks: Vec<Block>,
    pub touched: Vec<bool>,
}

impl Gradient {
    #[inline(always)]
    fn add(&mut self, block: usize, terms: &Block) {
        add_scaled(&mut self.blocks[block], terms, 1.0);
        self.touched[block] = true;
    }
}

/// What [`Features`] says of a row, worked out once.
#[derive(Clone, Copy)]
struct Row {
    /// For each viewer.
    factors: [[u16; FACTORS_PER_ROW]; 2],
    is_blank: bool,
}

impl Row {
    fn all(rule: Rule) -> Vec<Self> {
        let features = Features::of(rule);
        let row = |row| Self {
            factors: Colour::BOTH.map(|viewer| features.factors(row, viewer)),
            is_blank: features.is_blank(row),
        };
        features.rows().map(row).collect()
    }

    fn limits(self) -> (f32, f32) {
        let limit = ROW_LIMIT as f32 / CHANNEL_ONE as f32;
        (-limit, if self.is_blank { 0.0 } else { limit })
    }
}

/// What one thread needs for a batch. Only the rows that the batch uses are summed, into slots.
pub struct Learner {
    pub gradient: Gradient,
    pub pass: Pass,
    rows_of_rule: [Vec<Row>; Rule::ALL.len()],
    slot_of_row: Vec<u16>,
    row_of_slot: Vec<usize>,
    rows: Vec<Channels>,
    row_gradients: Vec<Channels>,
    empty: (Board, Bitboard),
}

impl Learner {
    pub fn new() -> Self {
        Self {
            gradient: Gradient { blocks: FloatWeights::zero().0, touched: vec![false; BLOCKS] },
            pass: Pass::new(),
            rows_of_rule: Rule::ALL.map(Row::all),
            slot_of_row: vec![NO_SLOT; 1 << u16::BITS],
            row_of_slot: Vec::new(),
            rows: Vec::new(),
            row_gradients: Vec::new(),
            empty: (Board::new(Size::default()), Size::default().points().collect()),
        }
    }

    /// Measures a batch and, unless that is all that `mode` asks, adds to the gradient.
    pub fn run(
        &mut self,
        parameters: &FloatWeights,
        dataset: &Dataset,
        batch: Batch,
        mode: Phase,
    ) -> Metrics {
        with_kernels!(InstructionSet::fastest(), _kernels => self.run_inline(parameters, dataset, batch, mode))
    }

    #[inline(always)]
    fn run_inline(
        &mut self,
        parameters: &FloatWeights,
        dataset: &Dataset,
        batch: Batch,
        mode: Phase,
    ) -> Metrics {
        let rounds = matches!(mode, Phase::Measure | Phase::Learn);
        let (features, role) = (Features::of(batch.rule), Role::of(batch.rule, batch.side));
        let (head, mut head_gradient) = (sum_head(parameters, role, rounds), vec![0.0; HEAD]);
        let mut metrics = Metrics::default();
        for sample in batch.samples {
            let (board, candidates) = dataset.position(sample, &mut self.empty);
            self.pass.read_board(
                &board,
                #[inline(always)]
                |point| {
                    let mut rows = [0; 4];
                    for direction in Direction::ALL {
                        rows[direction as usize] =
                            features.row(board.window(point, direction), direction);
                    }
                    let known = &self.rows_of_rule[batch.rule as usize];
                    if rows.iter().fold(true, |all, &row| all & known[usize::from(row)].is_blank) {
                        return None;
                    }
                    for row in &mut rows {
                        let slot = &mut self.slot_of_row[usize::from(*row)];
                        if *slot == NO_SLOT {
                            *slot = self.row_of_slot.len() as u16;
                            self.row_of_slot.push(usize::from(*row));
                        }
                        *row = *slot;
                    }
                    Some(rows)
                },
            );
            self.sum_new_rows(parameters, batch, rounds);
            self.pass.forward(&self.rows, &head, candidates, rounds);
            metrics += measure(&mut self.pass, sample, mode != Phase::Measure);
            if mode != Phase::Measure {
                self.pass.backward(&head, &mut self.row_gradients, &mut head_gradient);
            }
        }
        if mode != Phase::Measure {
            self.spread_rows(batch);
            self.spread_head(role, &head, &mut head_gradient);
        }
        self.row_of_slot.drain(..).for_each(|row| self.slot_of_row[row] = NO_SLOT);
        self.rows.clear();
        self.row_gradients.clear();
        metrics
    }

    #[inline(always)]
    fn sum_new_rows(&mut self, parameters: &FloatWeights, batch: Batch, rounds: bool) {
        for slot in self.rows.len()..self.row_of_slot.len() {
            let row = self.rows_of_rule[batch.rule as usize][self.row_of_slot[slot]];
            let (least, most) = row.limits();
            let mut channels = Channels::ZERO;
            for (view, viewer) in
                channels.0.as_chunks_mut::<VIEW>().0.iter_mut().zip([batch.side, !batch.side])
            {
                let mut sums = [0.0; VIEW];
                for factor in row.factors[viewer] {
                    let terms = parameters.0[usize::from(factor)];
                    add_scaled(
                        &mut sums,
                        &if rounds { rounded(terms, FACTOR_ONE, 0.0) } else { terms },
                        1.0,
                    );
                }
                // The engine drops the sum's last bit, which rounds halves down.
                *view = if rounds { rounded(sums, CHANNEL_ONE, -0.25) } else { sums };
            }
            for channel in &mut channels.0 {
                *channel = clip(*channel, least, most);
            }
            self.rows.push(channels);
            self.row_gradients.push(Channels::ZERO);
        }
    }

    /// Hands each row's gradient to its factors.
    #[inline(always)]
    fn spread_rows(&mut self, batch: Batch) {
        for (slot, &row) in self.row_of_slot.iter().enumerate() {
            let row = self.rows_of_rule[batch.rule as usize][row];
            let limits = row.limits();
            let mut gradient = self.row_gradients[slot].0;
            for (gradient, &value) in gradient.iter_mut().zip(&self.rows[slot].0) {
                *gradient = inward(*gradient, value, limits);
            }
            for (view, viewer) in gradient.as_chunks().0.iter().zip([batch.side, !batch.side]) {
                for factor in row.factors[viewer] {
                    self.gradient.add(factor.into(), view);
                }
            }
        }
    }

    fn spread_head(&mut self, role: Role, head: &[f32], gradient: &mut [f32]) {
        for (index, gradient) in gradient.iter_mut().enumerate() {
            *gradient = inward(*gradient, head[index], float_head_limits(index));
        }
        for (index, block) in gradient.as_chunks().0.iter().enumerate() {
            self.gradient.add(FACTORS + index, block);
            self.gradient.add(FACTORS + role.offset() / VIEW + index, block);
        }
    }
}

/// A value at one of its limits may be moved back, but no further.
#[inline(always)]
fn inward(gradient: f32, value: f32, (least, most): (f32, f32)) -> f32 {
    if (value <= least) & (gradient > 0.0) | (value >= most) & (gradient < 0.0) {
        0.0
    } else {
        gradient
    }
}

fn float_head_limits(index: usize) -> (f32, f32) {
    let (least, most) = head_limits(index);
    (least as f32 / WEIGHT_ONE as f32, most as f32 / WEIGHT_ONE as f32)
}

#[inline(always)]
fn sum_head(parameters: &FloatWeights, role: Role, rounds: bool) -> Vec<f32> {
    let stored = |value| if rounds { rounded([value], WEIGHT_ONE, 0.0)[0] } else { value };
    let mut head = parameters.heads()[..HEAD].to_vec();
    for (index, (sum, &own)) in
        head.iter_mut().zip(&parameters.heads()[role.offset()..]).enumerate()
    {
        let (least, most) = float_head_limits(index);
        *sum = clip(stored(*sum) + stored(own), least, most);
        if rounds && (FILTER.start..FILTER.biases()).contains(&index) {
            // The engine rounds halves up.
            [*sum] = rounded([*sum], FILTER_ONE, 0.01);
        }
    }
    head
}

/// How far a search's `score` lies above the network's `value`, and how far below. These are only
/// targets: no gradient flows through them, or the value would learn to be easy to predict.
#[inline(always)]
fn swings(value: f32, score: Score) -> [f32; 2] {
    let swing = score.logit().clamp(-DECIDED, DECIDED) - value.clamp(-DECIDED, DECIDED);
    [swing, -swing].map(|swing| swing.clamp(0.0, GREATEST_SWING))
}

/// How much a position counts for the policy, given how far its search rose above the value. A
/// search needs the policy to find the moves that upset the value; elsewhere several would serve.
#[inline(always)]
pub fn importance(rise: f32) -> f32 {
    0.1 + 2.7 * rise.min(2.0)
}

/// Scores the outputs of `pass`, and on request replaces them by their gradients.
#[inline(always)]
fn measure(pass: &mut Pass, sample: &Sample, differentiate: bool) -> Metrics {
    let (value, target) = (f64::from(pass.values[0]), f64::from(sample.value));
    let entropy: f64 =
        [target, 1.0 - target].iter().map(|share| -share * share.max(1e-12).ln()).sum();
    let value_loss = value.max(0.0) - value * target + (-value.abs()).exp().ln_1p() - entropy;

    let swings = swings(pass.values[0], sample.score);
    let [rise, fall] = [0, 1].map(|index| pass.values[1 + index] - swings[index]);

    let logits = || pass.logits.iter().map(|&(_, logit)| logit);
    let best =
        pass.logits.iter().find(|&&(point, _)| point == sample.best).expect("it is a candidate").1;
    let rank = logits().filter(|&logit| logit > best).count();
    let greatest = logits().fold(best, f32::max);
    // The floor keeps gradients from becoming subnormal, which is very slow.
    let weight = |logit: f32| (logit - greatest).max(-25.0).exp();
    let total: f32 = logits().map(weight).sum();
    // In a lost position the search's move only delays the end, which is not worth learning.
    let relevance = f32::from(!sample.score.is_loss());
    if differentiate {
        let value = (1.0 / (1.0 + (-value).exp()) - target) as f32;
        pass.values = [value, SWING_WEIGHT * rise, SWING_WEIGHT * fall];
        let share = relevance * importance(swings[0]) * POLICY_WEIGHT;
        for (point, logit) in &mut pass.logits {
            let error = weight(*logit) / total - f32::from(*point == sample.best);
            *logit = share * error;
        }
    }
    let policy_loss = f64::from(relevance * (total.ln() + greatest - best));
    Metrics {
        samples: 1,
        value_loss,
        swing_loss: f64::from(rise * rise + fall * fall) / 2.0,
        policy_loss,
        top_1: usize::from(rank < 1),
        top_10: usize::from(rank < 10),
    }
}
