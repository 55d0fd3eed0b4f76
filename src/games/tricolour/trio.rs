//! A position of three players, kept as three positions of two.

use crate::games::Side;
use crate::position::board::{Bitboard, Board, Cell, Colour, Point};
use crate::position::rules::Freestyle;
use crate::position::threats::{Position, Threat};

/// Each player has a view in which their own stones are black, and all others white.
pub struct Trio {
    views: [Position<Freestyle>; 3],
    mover: Side,
}

impl Trio {
    pub fn new(board: &Board, mover: Side) -> Self {
        let view = |side: Side| {
            let mut view = board.clone();
            for point in board.size().points().filter(|&point| board.cell(point) != Cell::Empty) {
                let is_own = board.cell(point) == side.cell();
                view.set(point, if is_own { Cell::Black } else { Cell::White });
            }
            Position::new(&view, Colour::Black)
        };
        Self { views: Side::ALL.map(view), mover }
    }

    pub fn mover(&self) -> Side {
        self.mover
    }

    pub fn empty(&self) -> Bitboard {
        self.views[0].empty()
    }

    pub fn is_full(&self) -> bool {
        self.views[0].is_full()
    }

    pub fn neighbourhood(&self) -> Bitboard {
        self.views[0].neighbourhood()
    }

    pub fn threat(&self, point: Point, side: Side) -> Threat {
        self.views[side as usize].threat(point, Colour::Black)
    }

    /// A finer measure than the threat, for quiet moves: the sum of the ranks of the four shapes.
    pub fn promise(&self, point: Point, side: Side) -> i32 {
        let shapes = self.views[side as usize].shapes(point, Colour::Black);
        shapes.each().into_iter().map(|shape| shape as i32).sum()
    }

    pub fn points(&self, side: Side, threat: Threat) -> Bitboard {
        self.views[side as usize].points(Colour::Black, threat)
    }

    pub fn count(&self, side: Side, threat: Threat) -> usize {
        self.views[side as usize].count(Colour::Black, threat)
    }

    /// The number of empty points that would give `side` five.
    pub fn live_count(&self, side: Side) -> usize {
        self.count(side, Threat::Five)
    }

    /// Makes a move, does `work`, and takes the move back.
    pub fn after<T>(&mut self, point: Point, work: impl FnOnce(&mut Self) -> T) -> T {
        let mover = self.mover;
        let plies =
            Side::ALL.map(|side| place(&mut self.views[side as usize], point, side == mover));
        self.mover = mover.next();
        let result = work(self);
        self.mover = mover;
        self.views.iter_mut().zip(plies).for_each(|(view, ply)| back_to(view, ply));
        result
    }

    /// A move that would give `side` three live points or more, once `block` is taken from them.
    pub fn triple(&mut self, side: Side, block: Option<Point>) -> Option<Point> {
        let view = &mut self.views[side as usize];
        let start = view.ply();
        if let Some(point) = block {
            place(view, point, false);
        }
        let triple = view.points(Colour::Black, Threat::OpenFour).into_iter().find(|&point| {
            let ply = place(view, point, true);
            let count = view.count(Colour::Black, Threat::Five);
            back_to(view, ply);
            count >= 3
        });
        back_to(view, start);
        triple
    }
}

/// Returns the ply to go back to.
fn place(view: &mut Position<Freestyle>, point: Point, is_own: bool) -> usize {
    let ply = view.ply();
    if (view.side() == Colour::Black) != is_own {
        view.pass();
    }
    view.make(point);
    ply
}

fn back_to(view: &mut Position<Freestyle>, ply: usize) {
    while view.ply() > ply {
        view.undo();
    }
}
