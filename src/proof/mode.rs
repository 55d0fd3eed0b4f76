//! The kinds of forced win.

/// The kind of win to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "study", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Mode {
    /// A win by fours alone.
    Vcf,
    /// A win by fours, and by moves that threaten a VCF.
    Vct,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["VCF", "VCT"][*self as usize])
    }
}

/// There is no such mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the modes are vcf and vct")]
pub struct ParseModeError;

impl std::str::FromStr for Mode {
    type Err = ParseModeError;

    fn from_str(name: &str) -> Result<Self, ParseModeError> {
        let is_it = |mode: &Self| mode.to_string().eq_ignore_ascii_case(name);
        [Self::Vcf, Self::Vct].into_iter().find(is_it).ok_or(ParseModeError)
    }
}
