//! Feeds the target that `KAGETSU_FUZZ` names. scripts/fuzz.sh runs it.

#![no_main]

use std::sync::LazyLock;

use kagetsu::app::cli::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("KAGETSU_FUZZ").unwrap_or_default();
    let Some(&(_, target)) = TARGETS.iter().find(|target| target.0 == name) else {
        eprintln!("the targets are {}", TARGETS.map(|target| target.0).join(", "));
        std::process::exit(2)
    };
    target
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
