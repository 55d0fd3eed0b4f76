#!/usr/bin/env bash
# Tests the scripts that need no release build. $KAGETSU is the absolute path of the program.
set -euo pipefail
scripts=$(cd "$(dirname "$0")/../scripts" && pwd)
: "${KAGETSU:?}"
folder=$(mktemp -d)
mkdir -p "$scripts/../runs"
revision=$(mktemp -d "$scripts/../runs/revision.XXXXXX")
trap 'rm -rf "$folder" "$revision"' EXIT
cd "$folder"

# Cargo accepts a revision with no workspace of its own in runs/, where sprt.sh builds it.
printf '[package]\nname = "old"\nedition = "2024"\n[lib]\npath = "lib.rs"\n' >"$revision/Cargo.toml"
cargo metadata --no-deps --format-version 1 --manifest-path "$revision/Cargo.toml" >/dev/null

# A match in shards has the results of the whole one, and its arguments arrive untouched.
match=(--engine "self:nodes=200,name=a {} 'b' \$(c)" --engine self:nodes=100 --games 10 --json)
"$KAGETSU" match "${match[@]}" >whole.json
"$scripts/spread-match.sh" 2/: 3 spread "${match[@]}" >spread.json
cmp whole.json spread.json

# A sequential test over shards stops with the round that decides it.
"$scripts/spread-match.sh" 2/: 2 test --engine self:nodes=300 --engine self:depth=1,evaluation=patterns \
    --sprt 0,15 --draw-after 60 --json | jq --exit-status '.sprt.accepted == "H1" and .games < 1000' >/dev/null

# A network that has seen a handful of games for long loses, and the loop resumes after that round.
export GAMES=10 NODES=100 EPOCHS=150 MATCH_GAMES=8 MATCH_NODES=100 THREADS=2
ROUNDS=1 "$scripts/train-loop.sh" loop >first.log
grep --quiet 'round-1: rejected' first.log
cmp loop/best.knet "$scripts/../nets/kagetsu.knet"

# A trained network is promoted over an untrained one.
"$KAGETSU" train loop/round-1/games --epochs 0 --out loop/best.knet >/dev/null
mkdir loop/round-2
cp "$scripts/../nets/kagetsu.knet" loop/round-2/candidate.knet
ROUNDS=2 "$scripts/train-loop.sh" loop >second.log
[[ $(grep -E 'rejected|promoted' second.log) == 'round-2: promoted' ]]
cmp loop/best.knet loop/round-2/candidate.knet
echo 'scripts: passed'
