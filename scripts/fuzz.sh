#!/usr/bin/env bash
# Fuzzes one parser. It needs `cargo install --locked cargo-fuzz`. The corpus and any input that fails
# are kept in runs/fuzz/TARGET. Put sample files into its folder corpus to start from them.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# < 1 || $# > 2)); then
    echo "usage: $0 TARGET [SECONDS]    (src/app/fuzzing lists the targets)" >&2
    exit 2
fi
folder=runs/fuzz/$1
mkdir -p "$folder/corpus"
cp Cargo.lock .fuzz
# Without a sanitizer it builds on stable Rust. Assertions and overflow checks are on.
KAGETSU_FUZZ=$1 cargo fuzz run --fuzz-dir .fuzz --sanitizer none --codegen-units 4 parser "$folder/corpus" -- \
    -max_total_time="${2:-600}" -max_len=4096 -timeout=20 -artifact_prefix="$folder/"
