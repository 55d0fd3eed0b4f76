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
