//! Which program is at the other end. None says so, but each has habits that give it away.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    /// Piskvork, a tournament's judge, or any other that sends only the common commands.
    #[default]
    Gomocup,
    /// Only it sends `ABOUT` after `START`. To it, a continuous game means self-play.
    Qpiskvork,
    /// accreator's Yixin-Board.
    YixinOriginal,
    /// dhbloo's Yixin-Board.
    YixinFork,
    /// Any other program that greets as those two do.
    YixinScript,
}

impl Host {
    /// The sender of `yxshowinfo`. Each Yixin-Board has set `show_detail` by then.
    pub fn greeting_after(detail: i64) -> Self {
        match detail {
            1 => Self::YixinOriginal,
            3 => Self::YixinFork,
            _ => Self::YixinScript,
        }
    }

    pub fn speaks_yixin(self) -> bool {
        self.is_yixin_board() || self == Self::YixinScript
    }

    /// The original takes the database's `TEXT`, `LOAD` and `SAVE` lines for points, and then
    /// writes outside its board.
    pub fn reads_database_text(self) -> bool {
        self != Self::YixinOriginal
    }

    pub fn is_yixin_board(self) -> bool {
        matches!(self, Self::YixinOriginal | Self::YixinFork)
    }
}
