//! The value and policy network. docs/network.md describes its layers.

mod accumulator;
mod evaluator;
pub mod features;
pub mod layout;
mod lines;
mod model;
pub mod simd;
mod weights;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

pub use evaluator::NetworkEvaluator;
use model::Model;
pub use weights::{NetworkError, Weights};

use crate::position::rules::Rule;

/// The weights of an evaluation, for all rules and sizes. Clones share their memory.
#[derive(Clone)]
pub struct Network(Arc<Loaded>);

struct Loaded {
    weights: Weights,
    models: [OnceLock<Arc<Model>>; Rule::ALL.len()],
}

impl Network {
    /// The network inside the program.
    pub fn embedded() -> Self {
        static EMBEDDED: LazyLock<Network> = LazyLock::new(|| {
            let bytes = include_bytes!("../../../nets/kagetsu.knet");
            Network::new(Weights::from_bytes(bytes).expect("the embedded network is tested"))
        });
        EMBEDDED.clone()
    }

    /// Reads a file that `kagetsu train` wrote.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Weights::load(path).map(Self::new)
    }

    /// As [`Self::load`], from the content of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Weights::from_bytes(bytes).map(Self::new)
    }

    pub(crate) fn new(weights: Weights) -> Self {
        Self(Arc::new(Loaded { weights, models: Default::default() }))
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.0.weights
    }

    fn model(&self, rule: Rule) -> Arc<Model> {
        self.0.models[rule as usize]
            .get_or_init(|| Arc::new(Model::new(self.weights(), rule)))
            .clone()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Network({:08x})", self.weights().checksum())
    }
}
