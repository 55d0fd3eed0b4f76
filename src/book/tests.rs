//! Books from games, from analysis and from other programs' files.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::time::Duration;

use fastrand::Rng;

use super::backup::Coverage;
use super::growth::Plan;
use super::key::Stones;
use super::library::ImportSettings;
use super::*;
use crate::engine::solver::Problem;
use crate::formats::record::testing::{again, random_text, records};
use crate::formats::record::{Builder, Flag, Format};
use crate::games::notation::move_list;
use crate::games::opening::named;
use crate::position::board::Symmetry;
use crate::position::board::testing::for_seeds;
use crate::position::threats::hash_of;
use crate::search::{Line, Table};
use crate::{Colour, Engine, Game, Limits, Mode, Options, Point, Rule, Score, Size};

fn game(moves: &str) -> Game {
    Game::from_moves(Rule::Renju, Size::default(), &move_list(moves).unwrap()).unwrap()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn from_games(text: &str, plies: usize) -> Book {
    let (book, batch) = (Book::in_memory(), ImportId(1));
    let settings =
        ImportSettings { plies, counts_variations: true, batch, ..ImportSettings::default() };
    for mut record in records(text) {
        record.rule = Some(Rule::Renju);
        book.edit(|editor| library::import(editor, &record, &settings)).unwrap();
    }
    book
}

fn tallies(book: &Book, game: &Game) -> Vec<(u32, u32)> {
    let tallies = book.snapshot().unwrap().tallies(game).unwrap();
    tallies.iter().map(|tally| (tally.games, tally.losses)).collect()
}

/// Saves a search of one line.
fn searched(book: &Book, moves: &str, best: &str, score: i32, depth: u32) {
    let lines = vec![Line { score: Score::estimate(score), moves: vec![point(best)] }];
    let (nodes, time) = (1000 * u64::from(depth), Duration::ZERO);
    let search = StoredSearch { lines, width: 1, is_distinct: true, depth, nodes, time };
    book.edit(|editor| editor.save_search(&game(moves), &search, Coverage::All)).unwrap();
}

fn value(book: &Book, moves: &str) -> Score {
    book.entry(&game(moves)).unwrap().value().unwrap().score
}

#[test]
fn a_position_is_found_in_every_orientation_and_move_order() {
    let book = from_games("h8 h9 j10 c4 a1\nj10 h9 h8 c4\nh8 h9 j10 d5", 4);
    let moves = move_list("h8 h9 j10 c4").unwrap();
    for symmetry in Symmetry::all(Size::default()) {
        let moves: Vec<Point> = moves.iter().map(|&point| symmetry.apply(point)).collect();
        let game = |count| Game::from_moves(Rule::Renju, Size::default(), &moves[..count]).unwrap();
        assert_eq!(book.choice(&game(3)).unwrap().0, moves[3]);
        assert_eq!(tallies(&book, &game(3)), [(2, 0), (1, 0)]);
        assert_eq!(book.choice(&game(4)), None, "it is beyond the plies");
    }
    let board = game("h8 h9 j10").board().clone();
    assert_eq!(book.entry(&Game::from_board(Rule::Renju, board.clone(), Colour::Black)), None);
    assert_eq!(book.entry(&Game::from_board(Rule::Standard, board, Colour::White)), None);
}

#[test]
fn variations_count_and_a_move_that_always_lost_is_not_played() {
    let book = from_games("(;RE[B+R];B[hh](;W[hg];B[aa])(;W[gg])(;W[ii]))", 9);
    assert_eq!(tallies(&book, &game("h8")), [(1, 1), (2, 0)]);
    assert_eq!(from_games("(;RE[W+R];B[hh])", 9).choice(&game("")), None);
}

#[test]
fn growth_resumes_from_the_file_as_if_never_stopped() {
    let (rule, size, options) = (Rule::Renju, Size::default(), Options::default());
    let plan = Plan { rule, size, roots: vec![vec![]], plies: 4, nodes: 300, lines: 2, options };
    let folder = tempfile::tempdir().unwrap();
    let resumed = || Book::open(&folder.path().join("book")).unwrap();
    let whole = from_games("h8 a1", 9);
    resumed().edit(|editor| editor.merge(&whole.snapshot()?, &mut |_| {})).unwrap();
    while plan.grow(&whole, 2).unwrap() > 0 {
        plan.grow(&resumed(), 2).unwrap();
    }
    assert_eq!(whole.checksum().unwrap(), resumed().checksum().unwrap());
    assert_eq!(whole.entry(&game("h8 o15")).unwrap().searches[0].lines.len(), 2);
}

#[test]
fn the_built_in_books_hold_the_26_and_proposals() {
    let renju = Book::built_in(Rule::Renju, Size::default()).unwrap();
    for named in &named::ALL {
        let game = Game::from_moves(Rule::Renju, Size::default(), &named.moves()).unwrap();
        assert!(!renju.entry(&game).unwrap().searches.is_empty());
    }
    for (rule, side) in [(Rule::Freestyle, "15"), (Rule::Freestyle, "20"), (Rule::Standard, "15")] {
        let size = side.parse().unwrap();
        let book = Book::built_in(rule, size).unwrap();
        assert!(crate::study::player::proposals(book, &Game::new(rule, size), 0).len() >= 10);
    }
}

#[test]
fn a_deeper_search_replaces_a_shallower_one_and_none_replaces_the_users_words() {
    let book = Book::in_memory();
    let claim = Claim { mark: Mark(b'?'), value: 7, is_typed: true, ..Claim::default() };
    let own = Entry { claim, comment: "mine".to_owned(), ..Entry::default() };
    book.edit(|editor| editor.put(&game("h8 h9 j9"), own)).unwrap();
    for (score, depth, kept) in [(10, 8, 10), (50, 12, 50), (90, 6, 50)] {
        searched(&book, "h8 h9 j9", "i8", score, depth);
        assert_eq!(value(&book, "h8 h9 j9"), Score::estimate(kept));
    }
    let entry = book.entry(&game("h8 h9 j9")).unwrap();
    assert_eq!((entry.shown(), &*entry.comment), (claim, "mine"));
}

#[test]
fn results_go_back_up_to_every_parent() {
    let book = Book::in_memory();
    searched(&book, "h8 h9", "j9", 20, 5);
    searched(&book, "j9 h9", "h8", 30, 5);
    searched(&book, "h8 h9 j9", "i8", -200, 10);
    assert_eq!([value(&book, "h8 h9"), value(&book, "j9 h9")], [Score::estimate(200); 2]);
    // Black's open four wins after either order of the moves.
    searched(&book, "h8 a1 i8 a3 j8", "a5", 0, 5);
    searched(&book, "h8 a5 i8 a3 j8", "a1", 0, 5);
    let won = game("h8 a1 i8 a3 j8 a5");
    solve(
        Some(&book),
        &Problem { game: won, attacker: Colour::Black, mode: Mode::Vcf },
        &Default::default(),
    );
    for (moves, lost) in [("h8 a1 i8 a3 j8", "a5"), ("h8 a5 i8 a3 j8", "a1")] {
        let family = Family::of(&book.snapshot().unwrap(), &game(moves)).unwrap();
        assert_eq!(family.score(point(lost)), Some(Score::loss_in(4)));
        assert!(!family.is_lost(), "the three can still be blocked");
    }
}

#[test]
fn no_claim_becomes_a_proven_score() {
    for_seeds(12, |random| {
        let (book, root) = (Book::in_memory(), game("h8 i9 j7 g8"));
        let near = |game: &Game, random: &mut Rng| {
            let mut next = game.clone();
            let points = game.legal_moves().filter(|it| it.distance(point("h8")) <= 2);
            next.play(random.choice(points.collect::<Vec<_>>()).unwrap()).map(|()| next).unwrap()
        };
        let claim_all = |editor: &mut Editor| {
            (0..60).try_for_each(|_| {
                let child = near(&root, random);
                let claimed = if random.bool() { near(&child, random) } else { child };
                let mark = if random.bool() { Mark::WIN } else { Mark::LOSS };
                editor.update(&claimed, |entry| entry.claim = Claim::decided(mark, Some(4)))
            })
        };
        book.edit(claim_all).unwrap();
        let limits = Limits { lines: 3, ..Limits::nodes(3000) };
        let engine = &mut Engine::new(Options::default());
        let analysis = search(Some(&book), engine, &root, &limits, &mut |_| {}).unwrap();
        assert!(!analysis.lines[0].score.is_proven(), "{analysis:?}");
        assert_eq!(book.entry(&root).unwrap().proof(), None);
    });
}

/// The keys and records of a .db file, in the canonical form that Rapfi writes.
fn random_database(random: &mut Rng) -> BTreeMap<Vec<u8>, Vec<u8>> {
    let row = |_| {
        let (code, side) = (random.usize(..3), random.choice([9, 15, 20]).unwrap());
        let (rule, size) =
            ([Rule::Freestyle, Rule::Standard, Rule::Renju][code], Size::new(side, side).unwrap());
        let count = random.usize(..7);
        let points = random.choose_multiple(size.points(), count);
        let (black, white) = points.split_at(count.div_ceil(2));
        let stones =
            Stones { rule, size, points: [black.into(), white.into()], side: Colour::after(count) };
        let points = stones.key().0.stones().unwrap().points.concat();
        let pairs = points.iter().flat_map(|point| [point.column() as u8, point.row() as u8]);
        let key = [code as u8, side as u8, side as u8].into_iter().chain(pairs).collect();
        let fields = [random.u8(1..), random.u8(..), random.u8(..), random.u8(..), random.u8(..)];
        let labels = random.choice(["", "@BTXT@00A\n\n12花\x08", "@BTXT@ZZoff\x08\0"]).unwrap();
        let record = [&fields, labels.as_bytes(), random_text(random).as_bytes()].concat();
        (key, if random.u8(..8) == 0 { Vec::new() } else { record })
    };
    (0..30).map(row).collect()
}

#[test]
fn from_db_to_book_to_db_nothing_is_lost() {
    for_seeds(100, |random| {
        let mut rows: Vec<_> = random_database(random).into_iter().collect();
        rows.sort_by_key(|(key, _)| (key[..3].to_vec(), key.len()));
        rows.insert(0, (vec![0; 3], b"\0\0\0\0\0charset=\"UTF-8\"".to_vec()));
        let field = |bytes: &Vec<u8>| [&(bytes.len() as u16).to_le_bytes(), &bytes[..]].concat();
        let fields = rows.iter().flat_map(|(key, record)| [field(key), field(record)]).flatten();
        let file: Vec<u8> = (rows.len() as u32).to_le_bytes().into_iter().chain(fields).collect();
        let trip = |file: &[u8], is_compressed| {
            let (book, mut written) = (Book::in_memory(), Vec::new());
            let add = |editor: &mut Editor| {
                yixin::read(Cursor::new(file), None, &mut |stones, entry, _| {
                    editor.add(&stones, entry)
                })
            };
            book.edit(add).unwrap();
            yixin::export(&book.snapshot().unwrap(), &mut written, is_compressed, &mut |_| {})
                .unwrap();
            written
        };
        assert!(trip(&trip(&file, true), false) == file);
    });
}

/// Its moves are few, so that lines transpose. A position has one text, whatever leads to it.
fn random_library(random: &mut Rng) -> Builder {
    let (mut builder, mut line) = (Builder::new(Size::default()), Vec::<Point>::new());
    let (points, mut seen) = (move_list("h8 h9 i9 g7 j10 b3 c2").unwrap(), Vec::new());
    let mut texts = BTreeMap::new();
    for _ in 0..40 {
        line.truncate(if random.u8(..3) == 0 { random.usize(..=line.len()) } else { 5 });
        builder.back_to(line.len());
        let point = random.choice(points.iter().copied()).unwrap();
        let next = [&line[..], &[point]].concat();
        if line.contains(&point) || seen.contains(&next) {
            continue;
        }
        let game = Game::from_moves(Rule::Freestyle, Size::default(), &next).unwrap();
        let new = (random.choice(["a", "c", "W9", "L", "v35", ""]).unwrap(), random_text(random));
        let (label, comment) = texts.entry(Stones::of(&game).unwrap().key().0).or_insert(new);
        builder.note().labels.extend((!label.is_empty()).then(|| (point, (*label).to_owned())));
        builder.play(Some(point)).unwrap();
        builder.note().say(comment);
        if random.u8(..5) == 0 {
            builder.note().raise(Flag::Marked);
        }
        seen.push(next.clone());
        line = next;
    }
    builder
}

#[test]
fn from_lib_to_book_to_lib_nothing_is_lost() {
    for_seeds(100, |random| {
        let (library, book) =
            (again(&random_library(random).finish(), Format::Lib), Book::in_memory());
        book.edit(|editor| library::import(editor, &library, &ImportSettings::default())).unwrap();
        let exported = library::export(&book.snapshot().unwrap(), &game("")).unwrap().0;
        assert_eq!(again(&exported, Format::Lib).nodes, library.nodes);
    });
}

#[test]
fn a_changed_bit_is_damage_and_never_another_answer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    let entry = Entry { comment: "a remark to be found".to_owned(), ..Entry::default() };
    Book::open(&path).unwrap().edit(|editor| editor.put(&game("h8"), entry)).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    let place = bytes.windows(8).position(|window| window == b"a remark").unwrap();
    bytes[place] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let found = Book::open_read_only(&path).and_then(|book| book.snapshot()?.get(&game("h8")));
    assert!(found.unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_stored_score_goes_back_into_a_search_without_its_calibration() {
    let (book, game, mut table) = (Book::in_memory(), game("h8 h9"), Table::new(1 << 16));
    searched(&book, "h8 h9", "i9", 305, 12);
    seeding::seed(&mut table, &book.snapshot().unwrap(), &game, 1).unwrap();
    let seeded = table.probe(hash_of(game.board(), Colour::Black), 0).score;
    assert_eq!(seeded, Score::estimate(153));
}
