//! A board as SVG.

use quick_xml::escape::escape;

use crate::games::Side;
use crate::games::notation::one_line;
use crate::position::board::{Board, Point, Size};
use crate::position::game::Game;

const CELL: usize = 40;
const MARGIN: usize = 50;

/// The colours of a stone, and of the text on it.
type Paint = [&'static str; 2];
const PAINTS: [Paint; 3] = [["#111", "#fff"], ["#fff", "#111"], ["#c62828", "#fff"]];

pub struct Drawing {
    size: Size,
    shapes: String,
}

impl Drawing {
    fn new(size: Size) -> Self {
        let mut drawing = Self { size, shapes: String::new() };
        let [right, bottom] = [size.width(), size.height()].map(|side| MARGIN + CELL * (side - 1));
        let mut grid = String::new();
        for (x, letter) in (MARGIN..=right).step_by(CELL).zip('a'..) {
            grid += &format!("M{x} {MARGIN}V{bottom}");
            drawing.text((x, bottom + 32), 15, "#333", &letter.to_string());
        }
        for (y, number) in (MARGIN..=bottom).rev().step_by(CELL).zip(1..) {
            grid += &format!("M{MARGIN} {y}H{right}");
            drawing.text((MARGIN - 34, y), 15, "#333", &number.to_string());
        }
        let (x, y) = drawing.place(size.centre());
        drawing.shapes += &format!(
            "<path d=\"{grid}\" stroke=\"#333\"/>\n<circle cx=\"{x}\" cy=\"{y}\" r=\"4\"/>\n"
        );
        drawing
    }

    /// With the stones of `board`, numbered as in `moves`.
    pub fn of(board: &Board, moves: &[Option<Point>]) -> Self {
        let mut drawing = Self::new(board.size());
        for side in Side::ALL {
            for point in board.points_holding(side.cell()) {
                let index = moves.iter().position(|&played| played == Some(point));
                let number = index.map_or(String::new(), |index| (index + 1).to_string());
                drawing.stone(point, PAINTS[side as usize], &number);
            }
        }
        drawing
    }

    /// With Black's fouls.
    pub fn of_game(game: &Game) -> Self {
        let mut drawing = Self::of(game.board(), game.moves());
        game.blacks_fouls().into_iter().for_each(|(point, _)| drawing.cross(point));
        drawing
    }

    fn stone(&mut self, point: Point, [fill, ink]: Paint, label: &str) {
        let (x, y) = self.place(point);
        self.shapes +=
            &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"18\" fill=\"{fill}\" stroke=\"#111\"/>\n");
        self.text((x, y), 16, ink, label);
    }

    fn cross(&mut self, point: Point) {
        let (x, y) = self.place(point);
        self.shapes += &format!(
            "<path d=\"M{x} {y}m-9 -9l18 18m0 -18l-18 18\" stroke=\"#c62828\" stroke-width=\"4\"/>\n"
        );
    }

    pub fn finish(mut self, captions: &[String]) -> String {
        let width = (2 * MARGIN + CELL * (self.size.width() - 1)).max(480);
        let mut height = 2 * MARGIN + CELL * (self.size.height() - 1);
        for caption in captions {
            self.text((width / 2, height + 10), 15, "#111", caption);
            height += 26;
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"#e6c48a\"/>\n{}</svg>\n",
            self.shapes
        )
    }

    fn place(&self, point: Point) -> (usize, usize) {
        let (x, y) = self.size.coordinates_from_top(point);
        (MARGIN + CELL * x, MARGIN + CELL * y)
    }

    fn text(&mut self, (x, y): (usize, usize), size: usize, fill: &str, text: &str) {
        // XML cannot hold control characters, nor these two, even when escaped.
        let text = escape(one_line(text).replace(['\u{fffe}', '\u{ffff}'], " "));
        self.shapes += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\".35em\" font-size=\"{size}\" fill=\"{fill}\">{text}</text>\n"
        );
    }
}
