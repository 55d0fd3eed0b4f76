//! An engine and a refuter for each thread that is at work.

use parking_lot::Mutex;

use crate::engine::solver::refuter;
use crate::engine::{Engine, Options};
use crate::position::rules::Rule;
use crate::proof::refuter::Refuter;

pub struct Tools {
    pub engine: Engine,
    pub refuter: Box<dyn Refuter>,
}

/// For positions of one rule and size.
pub struct Toolbox {
    rule: Rule,
    options: Options,
    idle: Mutex<Vec<Tools>>,
}

impl Toolbox {
    /// The hash of `options` is shared among the threads of the current rayon pool.
    pub fn new(rule: Rule, options: &Options) -> Self {
        let hash_bytes = options.hash_bytes / rayon::current_num_threads() / 2;
        let options = Options { threads: 1, hash_bytes, ..options.clone() };
        Self { rule, options, idle: Mutex::default() }
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Tools) -> T) -> T {
        let idle = self.idle.lock().pop();
        let mut tools = idle.unwrap_or_else(|| Tools {
            engine: Engine::new(self.options.clone()),
            refuter: refuter(self.rule, &self.options),
        });
        let result = work(&mut tools);
        self.idle.lock().push(tools);
        result
    }
}
