//! Kagetsu for Python. kagetsu/_native.pyi has the types, and docs/python.md is the manual.

mod arguments;
mod engine;
mod game;
mod proof;
mod record;
mod review;
mod waiting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        engine::{Analysis, Engine, Line},
        game::Game,
        proof::{Proven, Solution, solve, verify},
        record::{Record, read, write},
        review::{Review, review},
    };
}
