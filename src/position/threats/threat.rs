//! What a stone would make on all four lines together.

use super::{Shape, Shapes};

/// What a stone on an empty point would make, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    /// An overline or double four, for a colour with fouls. A double three is not certain to be a
    /// foul, so it keeps the class that it has when legal.
    Foul,
    DoubleTwo,
    ClosedThree,
    /// A closed three, with an open two or another closed three.
    ClosedThreePlus,
    OpenThree,
    /// An open three, with an open two or a closed three.
    OpenThreePlus,
    DoubleThree,
    Four,
    /// A four, with an open two or a closed three.
    FourPlus,
    FourThree,
    /// An open four or two fours: no stone can stop the five.
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = 13;

    pub fn of(shapes: Shapes, has_fouls: bool) -> Self {
        let (mut best, mut second) = (Shape::Dead, Shape::Dead);
        for shape in shapes.each() {
            second = second.max(shape.min(best));
            best = best.max(shape);
        }
        let plus = second >= Shape::OpenTwo;
        match best {
            Shape::Five => Self::Five,
            Shape::Overline | Shape::DoubleFour => Self::Foul,
            _ if second >= Shape::Four && has_fouls => Self::Foul,
            _ if second >= Shape::Four => Self::OpenFour,
            Shape::OpenFour => Self::OpenFour,
            Shape::Four if second.is_open_three() => Self::FourThree,
            Shape::Four if plus => Self::FourPlus,
            Shape::Four => Self::Four,
            _ if second.is_open_three() => Self::DoubleThree,
            Shape::OpenThree | Shape::WideThree if plus => Self::OpenThreePlus,
            Shape::OpenThree | Shape::WideThree => Self::OpenThree,
            Shape::ClosedThree if plus => Self::ClosedThreePlus,
            Shape::ClosedThree => Self::ClosedThree,
            _ if plus => Self::DoubleTwo,
            _ => Self::None,
        }
    }
}
