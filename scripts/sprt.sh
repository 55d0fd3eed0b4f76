#!/usr/bin/env bash
# Tests whether the working tree is stronger than a git revision. The same command resumes, for as
# long as neither program changes.
#
#   scripts/sprt.sh REVISION [MATCH ARGUMENTS]      default: --sprt 0,15 --turn 20ms --draw-after 150
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
commit=$(git -C "$root" rev-parse --verify --short "${1:?give a git revision}^{commit}")
shift
(($#)) || set -- --sprt 0,15 --turn 20ms --draw-after 150
work=$root/runs/sprt
mkdir -p "$work"

base=$work/pbrain-$commit
if [[ ! -x $base ]]; then
    rm -rf "$work/source"
    mkdir "$work/source"
    # -m dates the files now, or cargo would take an older revision for already built.
    git -C "$root" archive "$commit" | tar -x -m -C "$work/source"
    cargo build --quiet --release --manifest-path "$work/source/Cargo.toml" --target-dir "$work/target"
    cp "$work/target/release/pbrain-kagetsu" "$base"
fi

# A copy, so that building again during the match changes nothing.
cargo build --quiet --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
build=$(cksum <"$root/target/release/pbrain-kagetsu" | cut -d ' ' -f 1)
candidate=$work/pbrain-working-$build
[[ -x $candidate ]] || cp "$root/target/release/pbrain-kagetsu" "$candidate"

settings=$(printf '%s\n' "$@" | cksum | cut -d ' ' -f 1)
"$root/target/release/kagetsu" match --engine "$candidate" --engine "$base" \
    --out "$work/$build-$commit-$settings" "$@"
