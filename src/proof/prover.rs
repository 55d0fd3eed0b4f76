//! The state of a search for a VCT: the position, and all that is known so far.

use super::limits::ProofLimits;
use super::numbers::{Child, Numbers};
use super::priors::PriorSchedule;
use super::table::{BoundedTable, Remembered};
use super::vcf::VcfSolver;
use crate::position::board::{Colour, Point};
use crate::position::threats::Position;

/// The memory that the moves of an unsettled position take, on average.
const CHILDREN_BYTES: usize = 100;

pub struct ProofEntry {
    /// For the side to move.
    pub(super) numbers: Numbers,
    /// The move that succeeds, or else the one that took the most work to refute.
    pub best: Option<Point>,
    /// If the attacker wins, the most plies that the five can take.
    pub plies: u16,
    pub(super) nodes: u32,
    /// Empty once the position is settled.
    pub(super) children: Vec<Child>,
}

impl Remembered for ProofEntry {
    fn heap_bytes(&self) -> usize {
        // The allocator has a header, and rounds up.
        self.children.capacity() * size_of::<Child>()
            + 32 * usize::from(self.children.capacity() > 0)
    }

    fn worth(&self) -> u32 {
        (self.nodes | 1).ilog2() + 2 * u32::from(self.numbers.is_settled())
    }
}

/// What has been learnt about positions of one rule and size, for either attacker.
pub struct ProofTables {
    pub fours: VcfSolver,
    pub(super) table: BoundedTable<ProofEntry>,
}

impl ProofTables {
    pub fn for_fours(bytes: usize) -> Self {
        Self { fours: VcfSolver::new(bytes), table: BoundedTable::new(0, CHILDREN_BYTES) }
    }

    pub fn for_threats(bytes: usize) -> Self {
        Self {
            fours: VcfSolver::new(bytes / 8),
            table: BoundedTable::new(bytes / 8 * 7, CHILDREN_BYTES),
        }
    }
}

pub struct Prover<'a, V, E> {
    pub position: &'a mut Position<V>,
    pub evaluator: &'a mut E,
    pub proof_tables: &'a mut ProofTables,
    pub attacker: Colour,
    pub proof_limits: ProofLimits,
    /// Whether every threat is tried. Until then, a failure only means that the likely ones fail.
    pub is_thorough: bool,
    /// Before this ply, the first pass tries every attack too.
    pub wide_plies: usize,
    pub priors: PriorSchedule,
}
