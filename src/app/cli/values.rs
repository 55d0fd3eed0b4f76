//! The words that the command line takes for the library's choices.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::formats::record::Format;
use crate::proof::Mode;

impl ValueEnum for Mode {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Vcf, Self::Vct]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Vcf => ("vcf", "A win by fours alone"),
            Self::Vct => ("vct", "A win by fours, and by moves that threaten a VCF"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Moves, Self::Psq, Self::Sgf, Self::Lib]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Moves => ("moves", "The main line of each game, on a line of its own"),
            Self::Psq => ("psq", "Piskvork's format: the main line of one game"),
            Self::Sgf => ("sgf", "All games, with variations and comments"),
            Self::Lib => ("lib", "A RenLib library: all games as one tree, on 15x15"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
