//! Text boards and random boards for tests.

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Board, Cell, Point, Size, Symmetry};

/// Checks `property` with `cases` random generators, the same ones in every run.
pub fn for_seeds(cases: u32, property: impl Fn(&mut Rng)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&proptest::num::u64::ANY, |seed| {
        property(&mut Rng::with_seed(seed));
        Ok(())
    });
    outcome.unwrap();
}

/// Reads rows of `X`, `O`, `#` and `.`, and returns the empty points that are marked `*` too.
/// Rows and columns are added at the top and right to make up the smallest board.
pub fn text_board(text: &str) -> (Board, Vec<Point>) {
    let rows: Vec<Vec<char>> = (text.lines().rev())
        .map(|line| line.chars().filter(|symbol| *symbol != ' ').collect::<Vec<_>>())
        .filter(|row| !row.is_empty())
        .collect();
    let mut board = Board::new(Size::new(rows[0].len().max(5), rows.len().max(5)).unwrap());
    let mut marked = Vec::new();
    for (row, symbols) in rows.iter().enumerate() {
        for (column, symbol) in symbols.iter().enumerate() {
            let point = Point::new(column, row).unwrap();
            match symbol {
                'X' => board.set(point, Cell::Black),
                'O' => board.set(point, Cell::White),
                '#' => board.set(point, Cell::Neutral),
                '*' => marked.push(point),
                _ => assert_eq!(*symbol, '.'),
            }
        }
    }
    (board, marked)
}

/// A board of any size with a crowded patch somewhere, often lopsided so that threats abound.
pub fn random_board(random: &mut Rng) -> Board {
    let side = |random: &mut Rng| if random.bool() { random.usize(5..=26) } else { 11 };
    let size = Size::new(side(random), side(random)).unwrap();
    let (column, row) = (random.usize(..size.width()), random.usize(..size.height()));
    let (black, white) = (random.u8(8..40), random.u8(5..30));
    let mut board = Board::new(size);
    for point in size.points() {
        if point.column().abs_diff(column) <= 5 && point.row().abs_diff(row) <= 5 {
            match random.u8(..100) {
                99 => board.set(point, Cell::Neutral),
                roll if roll < black => board.set(point, Cell::Black),
                roll if roll < black + white => board.set(point, Cell::White),
                _ => {}
            }
        }
    }
    board
}

pub fn transformed(board: &Board, symmetry: Symmetry) -> Board {
    let mut image = Board::new(board.size());
    board.size().points().for_each(|point| image.set(symmetry.apply(point), board.cell(point)));
    image
}
