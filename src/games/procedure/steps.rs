//! Each procedure as a list of steps.

use std::fmt;
use std::str::FromStr;

use Actor::{Mover, Other};
use Step::{Declare, Either, Keep, Offer, Place, Stop, Swap};
use Zone::{Anywhere, Named, Outside, Within};

use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

/// Squares about the centre are given by their side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Anywhere,
    Within(usize),
    /// As `Within`, for a stone of the 26 openings.
    Named(usize),
    Outside(usize),
}

impl Zone {
    pub fn contains(self, size: Size, point: Point) -> bool {
        let distance = point.distance(size.centre());
        match self {
            Anywhere => true,
            Within(side) | Named(side) => distance <= side / 2,
            Outside(side) => distance > side / 2,
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Anywhere => write!(formatter, "anywhere"),
            Within(1) | Named(1) => write!(formatter, "on the centre"),
            Within(side) | Named(side) => write!(formatter, "within the central {side}x{side}"),
            Outside(side) => write!(formatter, "outside the central {side}x{side}"),
        }
    }
}

/// Whoever holds the colour of the next stone, or the other player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Mover,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Place(Actor, Zone),
    /// The choice of swapping or staying.
    Swap(Actor),
    /// Whoever placed the last stone places no second one.
    Stop,
    /// Whoever placed the last stone says how many fifth moves will be offered.
    Declare,
    /// Black offers them,
    Offer,
    /// and White keeps one.
    Keep,
    /// The actor's choice among ways to go on to the end. Each begins with a step of that actor's.
    Either(&'static [&'static [Step]]),
}

impl Step {
    pub fn actor(self) -> Actor {
        match self {
            Place(actor, _) | Swap(actor) => actor,
            Offer => Mover,
            Stop | Declare | Keep => Other,
            Either(branches) => branches[0][0].actor(),
        }
    }
}

const MOVE: Step = Place(Mover, Anywhere);
/// A stone of the opponent's colour.
const THEIR_MOVE: Step = Place(Other, Anywhere);
const MAY_SWAP: Step = Swap(Mover);
const FIRST: Step = Place(Mover, Named(1));
const SECOND: Step = Place(Other, Named(3));
const THIRD: Step = Place(Mover, Named(5));

const fn within(side: usize) -> Step {
    Place(Mover, Within(side))
}

const PRO: &[Step] = &[within(1), MOVE, Place(Mover, Outside(5))];
const LONG_PRO: &[Step] = &[within(1), MOVE, Place(Mover, Outside(7))];
const SWAP1: &[Step] = &[MOVE, MAY_SWAP];
const SWAP: &[Step] = &[MOVE, THEIR_MOVE, MOVE, MAY_SWAP];
/// Two stones, after which the other player chooses a colour.
const PAIR: &[Step] = &[MOVE, THEIR_MOVE, Swap(Other)];
const SWAP2: &[Step] = &[MOVE, THEIR_MOVE, MOVE, Either(&[&[MAY_SWAP], PAIR])];
const RIF: &[Step] = &[FIRST, SECOND, THIRD, MAY_SWAP, MOVE, Offer, Keep];
const YAMAGUCHI: &[Step] = &[FIRST, SECOND, THIRD, Declare, MAY_SWAP, MOVE, Offer, Keep];
const SOOSORV: &[Step] = &[FIRST, SECOND, THIRD, MAY_SWAP, MOVE, Declare, MAY_SWAP, Offer, Keep];
#[rustfmt::skip]
const TARANNIKOV: &[Step] = &[
    within(1), MAY_SWAP, within(3), MAY_SWAP, within(5), MAY_SWAP, within(7), MAY_SWAP,
    within(9), MAY_SWAP,
];
#[rustfmt::skip]
const TARAGUCHI: &[Step] = &[
    within(1), MAY_SWAP, within(3), MAY_SWAP, within(5), MAY_SWAP, within(7),
    Either(&[&[MAY_SWAP, within(9), MAY_SWAP], &[Offer, Keep]]),
];

/// A turn of Lianhuan, with what follows one stone and what follows two.
macro_rules! one_or_two {
    ($after_one:expr, $after_two:expr) => {
        &[
            MOVE,
            Either(&[
                &[THEIR_MOVE, Swap(Other), Either(&[$after_two])],
                &[Stop, Either(&[$after_one])],
            ]),
        ]
    };
}
const FROM_FIFTH: &[Step] = &[MOVE];
const FROM_FOURTH: &[Step] = &[MOVE, Either(&[&[THEIR_MOVE, Swap(Other)], &[Stop, MOVE]])];
const FROM_THIRD: &[Step] = one_or_two!(FROM_FOURTH, FROM_FIFTH);
const FROM_SECOND: &[Step] = one_or_two!(FROM_THIRD, FROM_FOURTH);
const LIANHUAN: &[Step] = one_or_two!(FROM_SECOND, FROM_THIRD);

/// An opening rule. It is parsed from its name, such as `swap2`, `soosorv-8` or `taraguchi-10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Procedure {
    name: &'static str,
    pub(super) steps: &'static [Step],
    /// The fifth moves that are offered, or the most that may be declared. Where the rules set no
    /// limit, it is the most that the engine considers.
    pub(crate) offers: u8,
    /// The rule that it is played with, unless the user names another.
    pub usual_rule: Rule,
    least_side: usize,
}

/// The gomoku championships are played under the standard rule.
const fn gomoku(name: &'static str, steps: &'static [Step], least_side: usize) -> Procedure {
    Procedure { name, steps, offers: 0, usual_rule: Rule::Standard, least_side }
}

const fn freestyle(name: &'static str, steps: &'static [Step]) -> Procedure {
    Procedure { usual_rule: Rule::Freestyle, ..gomoku(name, steps, 5) }
}

const fn renju(name: &'static str, steps: &'static [Step], offers: u8) -> Procedure {
    Procedure { name, steps, offers, usual_rule: Rule::Renju, least_side: 9 }
}

#[doc(hidden)]
impl Procedure {
    pub const SWAP: Self = gomoku("swap", SWAP, 5);
    pub const SWAP2: Self = gomoku("swap2", SWAP2, 5);
    pub const SOOSORV_8: Self = renju("soosorv-", SOOSORV, 8);
    /// One stone or two that leave the opponent no better side: what Yixin-Board calls balancing.
    pub const BALANCE: [Self; 2] = [freestyle("swap1", SWAP1), freestyle("balance", PAIR)];

    /// A name that ends in a dash takes the number of offers.
    pub const ALL: [Self; 11] = [
        gomoku("pro", PRO, 7),
        gomoku("long-pro", LONG_PRO, 9),
        Self::BALANCE[0],
        Self::SWAP,
        Self::SWAP2,
        renju("rif", RIF, 2),
        renju("yamaguchi", YAMAGUCHI, 12),
        Self::SOOSORV_8,
        renju("tarannikov", TARANNIKOV, 0),
        renju("taraguchi-", TARAGUCHI, 10),
        renju("lianhuan", LIANHUAN, 0),
    ];

    pub fn check_fits(self, size: Size) -> Result<(), ProcedureError> {
        let has_room = self.offers <= room_for_offers(size);
        let fits = has_room && size.width().min(size.height()) >= self.least_side;
        if fits { Ok(()) } else { Err(ProcedureError::Board(self.to_string(), size)) }
    }

    /// The most fifth moves that a player may declare. Yamaguchi leaves that to the board.
    pub fn most_offers(self, size: Size) -> u8 {
        if self.steps == YAMAGUCHI { room_for_offers(size) } else { self.offers }
    }

    /// Whether each player only places their own stones, so that a list of moves tells all.
    pub fn has_only_moves(self) -> bool {
        self.steps.iter().all(|step| matches!(step, Place(Mover, _)))
    }

    /// Whether any three stones may begin it.
    pub fn has_free_start(self) -> bool {
        self.steps[0] == MOVE
    }
}

/// Four stones have at most four symmetries, so a quarter of the other points are distinct.
fn room_for_offers(size: Size) -> u8 {
    ((size.area() - 4) / 4).try_into().unwrap_or(u8::MAX)
}

impl fmt::Display for Procedure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)?;
        if self.name.ends_with('-') { self.offers.fmt(formatter) } else { Ok(()) }
    }
}

/// Why a procedure cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProcedureError {
    /// None has this name.
    #[error(
        "the procedures are pro, long-pro, swap1, swap, swap2, rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N and lianhuan"
    )]
    Name,
    /// Its zones or its offers do not fit.
    #[error("the {1} board is too small for {0}")]
    Board(String, Size),
}

impl FromStr for Procedure {
    type Err = ProcedureError;

    /// Case, spaces and dashes do not matter, so the names that game servers use are read too.
    fn from_str(text: &str) -> Result<Self, ProcedureError> {
        let squeeze = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let word = squeeze(text).replace('õ', "o").replace("soosyrv", "soosorv");
        let named = |procedure: Self| match word.strip_prefix(&squeeze(procedure.name))? {
            "" if !text.trim().ends_with('-') => Some(procedure),
            count if procedure.name.ends_with('-') => {
                Some(Self { offers: count.parse().ok().filter(|&offers| offers > 0)?, ..procedure })
            }
            _ => None,
        };
        Self::ALL.into_iter().find_map(named).ok_or(ProcedureError::Name)
    }
}
