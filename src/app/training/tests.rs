//! The trainer against finite differences and the engine, and the files against damage.

use std::sync::LazyLock;

use fastrand::Rng;

use super::dataset::{Batch, Sample};
use super::gradient::{GREATEST_SWING, Learner, POLICY_WEIGHT, Phase, SWING_WEIGHT, importance};
use super::parameters::FloatWeights;
use super::record::{self, GamesFileError, GamesWriter, SelfPlayGame};
use super::selfplay::{SelfPlaySettings, play};
use super::trainer::CheckpointError;
use super::{Dataset, Schedule, Trainer};
use crate::eval::network::features::{FACTORS, FIRST_INDIVIDUAL};
use crate::eval::network::simd::InstructionSet;
use crate::eval::network::{Network, NetworkEvaluator};
use crate::eval::{BIT, Candidate, Evaluator, Score, Swing};
use crate::position::board::{Bitboard, Board, Size};
use crate::position::rules::{Variant, with_variant};
use crate::position::threats::Position;
use crate::{Engine, Options};

static GAMES: LazyLock<Vec<SelfPlayGame>> = LazyLock::new(|| {
    let mut engine = Engine::new(Options { hash_bytes: 0, ..Options::default() });
    (0..60)
        .map(|number| {
            play(&mut engine, &SelfPlaySettings { seed: 7, nodes: 100, game: None }, number)
        })
        .collect()
});

fn dataset() -> Dataset {
    let mut dataset = Dataset::default();
    GAMES.iter().for_each(|game| dataset.add(game));
    dataset
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 0.0005;
    let (dataset, random) = (dataset(), &mut Rng::with_seed(1));
    let mut parameters = FloatWeights::random(random);
    // At a limit the gradient is one-sided on purpose, so nothing here is near one.
    parameters.fill_blank_rows(-0.25);
    parameters.0[FIRST_INDIVIDUAL..FACTORS]
        .as_flattened_mut()
        .iter_mut()
        .filter(|value| **value == 0.0)
        .for_each(|value| *value = 0.15);
    let tile = crate::eval::network::layout::TILE;
    parameters.0[FACTORS..].as_flattened_mut()[tile.biases()..tile.end()].fill(-0.01);

    let batch = dataset.training.batches(3)[5];
    // A swing's target, and so the importance, moves with the value unless it is at its limit.
    // The gradient ignores that.
    let decide = |(mut sample, score): (Sample, Score)| {
        sample.score = score;
        sample
    };
    let scores = [Score::win_in(9), Score::loss_in(8), Score::win_in(9)];
    let samples: Vec<_> = batch.samples.iter().copied().zip(scores).map(decide).collect();
    let batch = Batch { samples: &samples, ..batch };
    let mut learner = Learner::new();
    learner.run(&parameters, &dataset, batch, Phase::LearnSmoothly);
    let gradient = learner.gradient.blocks.clone();
    let (mut error, mut size) = ([0.0; 2], [0.0; 2]);
    for block in
        (0..gradient.len()).filter(|&block| gradient[block].iter().any(|slope| slope.abs() > 0.01))
    {
        let index = random.usize(..gradient[block].len());
        let original = parameters.0[block][index];
        let [high, low] = [STEP, -STEP].map(|step| {
            parameters.0[block][index] = original + step;
            let metrics = learner.run(&parameters, &dataset, batch, Phase::LearnSmoothly);
            metrics.value_loss
                + f64::from(SWING_WEIGHT) * metrics.swing_loss
                + f64::from(POLICY_WEIGHT * importance(GREATEST_SWING)) * metrics.policy_loss
        });
        parameters.0[block][index] = original;
        let slope = (high - low) / f64::from(2.0 * STEP);
        error[usize::from(block >= FACTORS)] += (slope - f64::from(gradient[block][index])).abs();
        size[usize::from(block >= FACTORS)] += slope.abs();
    }
    // Sums, since a step now and then crosses the corner of a rectifier.
    assert!(size[0] > 1.0 && size[1] > 1.0, "{size:?}");
    assert!(error[0] < 0.03 * size[0] && error[1] < 0.03 * size[1], "{error:?} of {size:?}");
}

/// Roundings add up in a rare position, whereas a wrong weight or scale would show in most.
fn assert_small(errors: &[f32], mean_limit: f32) {
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    let worst = errors.iter().copied().fold(0.0, f32::max);
    assert!(mean < mean_limit && worst < 10.0 * mean_limit, "mean {mean}, worst {worst}");
}

/// Returns the error of the engine's value, and those of its logits.
fn compare_with_engine<V: Variant>(
    dataset: &Dataset,
    batch: Batch,
    learner: &Learner,
) -> (f32, Vec<f32>) {
    let (board, _) = dataset
        .position(&batch.samples[0], &mut (Board::new(Size::new(5, 5).unwrap()), Bitboard::EMPTY));
    let position = Position::<V>::new(&board, batch.side);
    let mut evaluator =
        NetworkEvaluator::new(InstructionSet::slowest(), &Network::embedded(), V::RULE);
    evaluator.reset(&position);
    let (evaluation, [value, rise, fall]) = (evaluator.evaluate(&position), learner.pass.values);
    let actual = evaluation.value.logit();
    for (swing, expected) in [(evaluation.rise, rise), (evaluation.fall, fall)] {
        let expected = Swing::of((expected * Score::SCALE as f32) as i32);
        assert!(swing.to_bits().abs_diff(expected.to_bits()) <= 1, "{swing:?} is not {expected:?}");
    }
    let mut candidates: Vec<_> =
        learner.pass.logits.iter().map(|&(point, _)| Candidate { point, logit: 0 }).collect();
    evaluator.policy(&position, &mut candidates);
    let error = |(candidate, &(_, expected)): (&Candidate, &(_, f32))| {
        (f32::from(candidate.logit) / BIT as f32 * std::f32::consts::LN_2 - expected).abs()
    };
    ((actual - value).abs(), candidates.iter().zip(&learner.pass.logits).map(error).collect())
}

#[test]
fn the_engines_integers_match_the_trainers_floats() {
    let (dataset, mut learner) = (dataset(), Learner::new());
    let parameters = FloatWeights::from_weights(Network::embedded().weights());
    assert!(parameters.to_weights() == *Network::embedded().weights());
    let (mut value_errors, mut logit_errors) = (Vec::new(), Vec::new());
    for batch in dataset.training.batches(1).into_iter().step_by(7) {
        learner.run(&parameters, &dataset, batch, Phase::Measure);
        let (value, logits) =
            with_variant!(batch.rule, V => compare_with_engine::<V>(&dataset, batch, &learner));
        value_errors.push(value);
        logit_errors.extend(logits);
    }
    assert_small(&value_errors, 0.02);
    assert_small(&logit_errors, 0.04);
}

#[test]
fn training_learns_and_resumes_exactly() {
    let dataset = dataset();
    let plan = Schedule { epochs: 8, rate: 0.05, decay: 0.1, seed: 3, batches_per_step: 2 };
    let mut whole = Trainer::new(&dataset, plan.clone(), None);
    let first = whole.epoch(drop);
    let checkpoint = whole.checkpoint();
    let last = (1..8).map(|_| whole.epoch(drop)).last().unwrap();
    assert!(
        last.policy_loss < 0.8 * first.policy_loss && last.value_loss < first.value_loss,
        "{first} to {last}"
    );

    let mut resumed = Trainer::new(&dataset, plan.clone(), None);
    assert_eq!(
        resumed.resume(&checkpoint[..checkpoint.len() - 1]),
        Err(crate::support::envelope::EnvelopeError::Damaged("checkpoint").into())
    );
    resumed.resume(&checkpoint).unwrap();
    while resumed.epochs_done < 8 {
        resumed.epoch(drop);
    }
    assert!(resumed.weights() == whole.weights());
    let mut other = Trainer::new(&dataset, Schedule { seed: 4, ..plan }, None);
    assert_eq!(other.resume(&checkpoint), Err(CheckpointError::OtherRun));
}

#[test]
fn a_file_cut_anywhere_keeps_its_whole_games_and_can_be_continued() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let write = |games: &[SelfPlayGame]| {
        let mut found = Vec::new();
        let mut writer = GamesWriter::open(&path, |game| found.push(game)).unwrap();
        games.iter().for_each(|game| writer.append(game).unwrap());
        (found, std::fs::read(&path).unwrap())
    };
    let (_, two) = write(&GAMES[..2]);
    let (_, three) = write(&GAMES[2..3]);
    for length in two.len()..three.len() {
        std::fs::write(&path, &three[..length]).unwrap();
        assert_eq!(write(&GAMES[2..3]), (GAMES[..2].to_vec(), three.clone()));
    }
    for index in 12..three.len() {
        let mut damaged = three.clone();
        damaged[index] ^= 0x40;
        assert!(
            matches!(record::read(&damaged[..], drop), Err(GamesFileError::Damaged(_))),
            "byte {index}"
        );
    }
    assert!(matches!(record::read(&b"h8 i9 j10 k11"[..], drop), Err(GamesFileError::Foreign)));
    assert!(matches!(
        record::read(&b"KGTSUGAM\x02\0\0\0"[..], drop),
        Err(GamesFileError::Version(2))
    ));
}

#[test]
fn released_games_are_read_whole_and_written_the_same() {
    let released = include_bytes!("../../../tests/released/selfplay.games");
    let mut games = Vec::new();
    assert_eq!(record::read(&released[..], |game| games.push(game)).unwrap(), 805);
    let names: Vec<_> = games.iter().map(|game| (game.seed, game.number)).collect();
    assert_eq!(names, [(5, 1), (5, 0), (5, 2)], "in the order in which two threads finished");
    assert_eq!(games.iter().map(|game| game.turns.len()).sum::<usize>(), 114);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let mut writer = GamesWriter::open(&path, drop).unwrap();
    games.iter().for_each(|game| writer.append(game).unwrap());
    drop(writer);
    assert!(std::fs::read(path).unwrap() == released);
}
