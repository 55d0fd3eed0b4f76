//! The full solver against brute force, its checker against tampering, and the audit.

use std::io::{Read, Write};
use std::sync::LazyLock;
use std::thread;

use ahash::AHashMap;
use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::audit::{ClaimStatus, Gap, Library, Report};
use super::checking::check_any;
use super::*;
use crate::book::library::Letters;
use crate::book::wins;
use crate::formats::record::testing::records;
use crate::formats::record::{self, Format, Hints, Record, typed_moves};
use crate::games::notation::{line_text, move_list};
use crate::position::board::testing::for_seeds;
use crate::position::board::{Cell, Colour, Point, Size, Symmetry};
use crate::position::rules::Rule;
use crate::position::threats::hash_of;
use crate::proof::verify::Thoroughness;

fn settings() -> Settings {
    Settings {
        options: Options { hash_bytes: 8 << 20, ..Options::default() },
        ..Settings::default()
    }
}

fn game(rule: Rule, moves: &str) -> Game {
    Game::from_moves(rule, Size::default(), &move_list(moves).unwrap()).unwrap()
}

fn solved(book: &Book, game: &Game, settings: &Settings) -> Conclusion {
    solve(book, game, settings, &Progress::default()).unwrap()
}

fn proof_file(book: &Book, game: &Game) -> Vec<u8> {
    let mut file = Vec::new();
    writing::write_proof(&book.snapshot().unwrap(), game, &mut file).unwrap();
    file
}

fn flaw(file: &[u8], thoroughness: Thoroughness) -> Option<String> {
    check_any(file, thoroughness).err().map(|error| error.to_string())
}

/// Black wins here, but only with a quiet move, and the proof has several lemmas.
fn quiet_win() -> Game {
    game(Rule::Renju, "h8 h9 i9 j10 i7 j6")
}

static PROVEN: LazyLock<Book> = LazyLock::new(|| {
    let book = Book::in_memory();
    // One thread finds the same proof in every run.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let conclusion = pool.install(|| solved(&book, &quiet_win(), &settings()));
    assert!(matches!(conclusion, Conclusion::Proven(score) if score.is_win()), "{conclusion:?}");
    book
});

/// 1, 0 or -1 for the side to move. Nobody passes.
fn brute_force(game: &mut Game, known: &mut AHashMap<u64, i32>) -> i32 {
    if let Some(outcome) = game.outcome() {
        return outcome
            .winner()
            .map_or(0, |winner| if winner == game.side_to_move() { 1 } else { -1 });
    }
    let hash = hash_of(game.board(), game.side_to_move());
    if let Some(&value) = known.get(&hash) {
        return value;
    }
    let mut best = -1;
    for point in game.board().points_holding(Cell::Empty) {
        if best < 1 {
            game.play(point).unwrap();
            best = best.max(-brute_force(game, known));
            game.undo();
        }
    }
    known.insert(hash, best);
    best
}

/// In progress, with nine points left and no five to be made at once. In most, none is threatened.
fn late_position(rule: Rule, random: &mut Rng) -> Game {
    let size = Size::new(random.usize(6..=7), random.usize(5..=7)).unwrap();
    let is_calm = random.u8(..4) > 0;
    loop {
        let mut points: Vec<Point> = size.points().collect();
        random.shuffle(&mut points);
        let blacks = random.u8(25..75);
        let cell =
            |random: &mut Rng| if random.u8(..100) < blacks { Cell::Black } else { Cell::White };
        let stones: Vec<_> = points[9..].iter().map(|&point| (point, cell(random))).collect();
        let game = Game::set_up(rule, size, stones, Colour::after(random.usize(..2))).unwrap();
        let is_too_wild = is_calm && game.passed().five_point().is_some();
        if game.outcome().is_none() && game.five_point().is_none() && !is_too_wild {
            return game;
        }
    }
}

/// 1 or -1 for the side to move, or 0 if the solver leaves the position open.
fn checked_verdict(game: &Game) -> i32 {
    let (rule, book) = (game.rule(), Book::in_memory());
    let value = brute_force(&mut game.clone(), &mut AHashMap::new());
    let Conclusion::Proven(score) = solved(&book, game, &settings()) else {
        // In renju a player may pass, and so need not lose by having to move.
        assert!(value == 0 || rule == Rule::Renju, "{rule}\n{game}");
        return 0;
    };
    assert_eq!(if score.is_win() { 1 } else { -1 }, value, "{rule}\n{game}");
    for thoroughness in [Thoroughness::Zones, Thoroughness::Plain] {
        assert_eq!(flaw(&proof_file(&book, game), thoroughness), None, "{rule}\n{game}");
    }
    value
}

#[test]
fn late_positions_get_the_verdict_of_brute_force() {
    let verdicts = Mutex::new(Vec::new());
    let try_rule = |rule| {
        for_seeds(60, |random| {
            let verdict = checked_verdict(&late_position(rule, random));
            verdicts.lock().push(verdict);
        });
    };
    thread::scope(|scope| {
        for rule in Rule::ALL {
            scope.spawn(move || try_rule(rule));
        }
    });
    let counts = [1, -1, 0].map(|kind| verdicts.lock().iter().filter(|&&it| it == kind).count());
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

#[test]
fn a_stopped_run_proves_nothing_false() {
    let (book, settings) = (Book::in_memory(), settings());
    settings.stop.raise();
    assert_eq!(solved(&book, &quiet_win(), &settings), Conclusion::Stopped);
    assert_eq!(book.choice(&quiet_win()), None);
}

/// The proof of [`quiet_win`] with its last part changed.
fn tampered(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut text = String::new();
    flate2::read::GzDecoder::new(&*proof_file(&PROVEN, &quiet_win()))
        .read_to_string(&mut text)
        .unwrap();
    let mut lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    change(lines.last_mut().unwrap());
    let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    lines.iter().for_each(|line| writeln!(file, "{line}").unwrap());
    file.finish().unwrap()
}

fn top(part: &mut Value) -> &mut Value {
    part["lemmas"].as_array_mut().unwrap().last_mut().unwrap()
}

#[test]
fn a_whole_proof_holds_and_a_changed_one_names_the_line() {
    let (mut first, mut leaf) = (Value::Null, Value::Null);
    let whole = tampered(|part| (first, leaf) = (top(part).clone(), part["lemmas"][0].clone()));
    assert_eq!(flaw(&whole, Thoroughness::Zones), None);
    let text = |value: &Value| value.as_str().unwrap_or("pass").to_owned();
    let (line, link) = (text(&first["line"][0]), &first["links"][0]);
    let defence = text(&link[0]);
    let refusal =
        |change: &dyn Fn(&mut Value)| flaw(&tampered(change), Thoroughness::Zones).unwrap();

    let unmet = refusal(&|part| _ = top(part)["links"].as_array_mut().unwrap().remove(0));
    assert_eq!(unmet, format!("after {line}: the defence {defence} is not met"));

    let lost = "no earlier lemma has this position, or a mirror image of it";
    let moved = refusal(&|part| top(part)["links"][0][1] = json!("a1"));
    assert_eq!(moved, format!("after {line} {defence} a1: {lost}"));

    // The moves of a lemma are mirrored, but not the stones before them.
    let leaf: Vec<String> = leaf["line"].as_array().unwrap().iter().map(text).collect();
    let images = Symmetry::all(Size::default()).map(|symmetry| {
        leaf.iter().map(|name| symmetry.apply(name.parse().unwrap())).collect::<Vec<Point>>()
    });
    let is_clear = |line: &Vec<Point>| line.iter().all(|&it| quiet_win().cell(it) == Cell::Empty);
    let image = images.skip(1).find(is_clear).unwrap();
    let image: Vec<String> = image.iter().map(Point::to_string).collect();
    let mirrored = refusal(&|part| part["lemmas"][0]["line"] = json!(image));
    assert_eq!(mirrored, format!("after {}: {lost}", leaf.join(" ")));

    let reversed = refusal(&|part| part["lemmas"].as_array_mut().unwrap().reverse());
    assert!(reversed.ends_with(lost), "{reversed}");
    let cut = refusal(&|part| _ = part["lemmas"].as_array_mut().unwrap().pop());
    assert_eq!(cut, format!("after {line}: {lost}"));
    let idle = refusal(&|part| {
        part["steps"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|step| step["play"] = json!("a1"));
    });
    assert!(idle.starts_with(&format!("after {line}")), "{idle}");
}

#[test]
fn a_cut_or_damaged_file_is_no_proof() {
    let file = proof_file(&PROVEN, &quiet_win());
    for length in [2, 30, file.len() / 2, file.len() - 1] {
        assert!(
            flaw(&file[..length], Thoroughness::Zones).unwrap().contains("damaged"),
            "{length}"
        );
    }
}

/// Plays `choose` against defences near the stones, with a pass or a far move now and then.
fn play_out(mut game: Game, random: &mut Rng, choose: impl Fn(&Game) -> Option<Point>) -> Game {
    let attacker = game.side_to_move();
    while game.outcome().is_none() {
        let point = match game.side_to_move() == attacker {
            true => choose(&game),
            false => {
                let last = game.moves().iter().flatten().last().copied().unwrap();
                let reach = random.usize(1..8);
                let near = game.legal_moves().filter(|point| point.distance(last) <= reach);
                let near = random.choice(near.collect::<Vec<_>>()).filter(|_| random.u8(..20) > 0);
                game.five_point().or(game.passed().five_point()).or(near)
            }
        };
        if game.side_to_move() == attacker && point.is_none() {
            break;
        }
        game.make(point).unwrap();
    }
    game
}

#[test]
fn the_book_plays_its_proof_out_in_any_orientation() {
    for_seeds(150, |random| {
        let start =
            if random.bool() { quiet_win() } else { game(Rule::Renju, "h8 g8 g7 f6 i7 j6") };
        let plies = PROVEN.choice(&start).unwrap().1.plies_to_five().unwrap();
        let end = play_out(start, random, |game| PROVEN.choice(game).map(|choice| choice.0));
        assert_eq!(end.outcome().and_then(|it| it.winner()), Some(Colour::Black), "{end}");
        assert!(end.moves().len() <= 6 + plies);
    });
}

#[test]
fn below_the_built_in_proofs_a_search_finds_the_win() {
    for rule in [Rule::Freestyle, Rule::Standard] {
        for_seeds(40, |random| {
            let start = Game::new(rule, Size::default());
            let leaf = play_out(start, random, |game| wins::built_in(game).map(|win| win.first));
            assert!(leaf.moves().len() >= 4, "{leaf}");
            let verdict = crate::solve(
                &leaf,
                crate::Mode::Vct,
                &settings().options,
                &crate::Limits::nodes(1_000_000),
            );
            assert!(
                verdict.is_err() || verdict.unwrap().verdict == crate::Verdict::Win,
                "{rule}\n{leaf}"
            );
        });
    }
    assert_eq!(wins::built_in(&Game::new(Rule::Renju, Size::default())), None);
}

#[test]
fn the_books_of_shards_merge_into_the_whole_proof() {
    // The proof has to pass a move with many defences, or a shard would do all of it. With several
    // threads, which proof is found would be a matter of chance.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (game, merged) = (game(Rule::Renju, "h8 l12 i9"), Book::in_memory());
    for shard in ["1/2", "2/2"] {
        let (book, shard) = (Book::in_memory(), Some(shard.parse().unwrap()));
        let conclusion = pool.install(|| solved(&book, &game, &Settings { shard, ..settings() }));
        assert_eq!(conclusion, Conclusion::PartDone);
        merged.edit(|editor| editor.merge(&book.snapshot()?, &mut |_| {})).unwrap();
    }
    let (progress, lemmas) =
        (Progress::default(), merged.snapshot().unwrap().position_count().unwrap() / 2);
    let conclusion = pool.install(|| solve(&merged, &game, &settings(), &progress)).unwrap();
    assert!(matches!(conclusion, Conclusion::Proven(score) if score.is_loss()));
    assert!(progress.status().lemmas < lemmas, "{:?} after {lemmas}", progress.status());
    assert_eq!(flaw(&proof_file(&merged, &game), Thoroughness::Zones), None);
}

fn audited(record: &Record, nodes: u64) -> Report {
    Library::new(record, Letters::ForMover).unwrap().audit(&Options::default(), nodes, &|| ())
}

#[test]
fn an_exported_library_has_labels_and_a_shallow_one_has_gaps() {
    let tree = unfolding::unfold(&PROVEN.snapshot().unwrap(), &quiet_win(), 1).unwrap();
    let bytes = record::write(&[tree], Format::Lib, None).unwrap().bytes;
    let library = record::read(&bytes, Hints::default()).unwrap().records.remove(0);
    let first = library.main_line()[6].point.unwrap();
    assert_eq!(library.main_line()[5].note().label(first), Some("a"));
    assert_eq!(audited(&library, 50_000).claims[0].status, ClaimStatus::Holds);
    let Report { claims, gaps } = audited(&library, 100);
    assert_eq!((claims.len(), &claims[0].status), (1, &ClaimStatus::Unproven));
    assert!(gaps.len() == 1 && gaps[0].moves == claims[0].moves && !gaps[0].defences.is_empty());

    let deep = unfolding::unfold(&PROVEN.snapshot().unwrap(), &quiet_win(), 3).unwrap();
    assert!(deep.nodes.iter().all(|node| node.depth <= 9));
    let labels = |depth| {
        deep.nodes.iter().filter(move |it| it.depth == depth).flat_map(|it| &it.note().labels)
    };
    assert!(
        labels(7).count() > 2 && labels(7).all(|it| it.1 == "c") && labels(8).all(|it| it.1 == "a")
    );
}

#[test]
fn an_audit_tells_claims_that_hold_from_false_ones() {
    let three = "(;RU[Freestyle];B[hh];W[aa];B[ih];W[ca];B[jh]";
    let status = |rest: &str| {
        audited(&records(format!("{three}{rest})"))[0], 50_000).claims.remove(0).status
    };
    assert_eq!(status("LB[ea:c];W[ea]"), ClaimStatus::Holds);
    let ClaimStatus::False { refutation } = status("LB[ea:a];W[ea]") else { panic!("it is false") };
    let mut end = game(Rule::Freestyle, "h8 a15 i8 c15 j8 e15");
    refutation.iter().for_each(|&point| end.play(point).unwrap());
    assert_eq!(end.outcome(), Some(crate::Outcome::Five(Colour::Black)));

    let report = audited(&records("(;RU[Freestyle];B[aa]LB[hh:c];W[hh])")[0], 50_000);
    assert_eq!(report.gaps, [Gap { moves: typed_moves("a15 h8").unwrap(), defences: Vec::new() }]);
    assert_eq!(line_text(&report.claims[0].moves), "a15 h8");
}
