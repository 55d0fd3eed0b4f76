//! Feeds the target that `KAGETSU_FUZZ` names. scripts/fuzz.sh runs it.

#![no_main]

use std::sync::LazyLock;

use kagetsu::app::fuzzing::{Target, targets};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("KAGETSU_FUZZ").unwrap_or_default();
    let targets = targets();
    let Some(&(_, target)) = targets.iter().find(|target| target.0 == name) else {
        let names: Vec<_> = targets.iter().map(|target| target.0).collect();
        eprintln!("the targets are {}", names.join(", "));
        std::process::exit(2)
    };
    target
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
