#!/usr/bin/env bash
# Plays the working tree against itself over the protocol, on each board that has built-in
# openings, and prints how the colours fared. It fails if a game is forfeited.
#
#   scripts/selfplay-match.sh [MATCH ARGUMENTS]     default: --games 100 --turn 20ms
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
(($#)) || set -- --games 100 --turn 20ms

cargo build --quiet --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
brain=$root/target/release/pbrain-kagetsu
for board in freestyle:15 freestyle:20 standard:15 renju:15 caro:15; do
    result=$("$root/target/release/kagetsu" match --engine "$brain" --engine "$brain" \
        --rule "${board%:*}" --size "${board#*:}" --json "$@")
    jq --raw-output --arg board "$board" \
        '"\($board): Black \(.black_wins), White \(.white_wins), of \(.games) games"' <<<"$result"
    jq --exit-status '.forfeits == 0' <<<"$result" >/dev/null
done
