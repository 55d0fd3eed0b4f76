#!/usr/bin/env bash
# Improves the network round by round: play, train, match, promote. Stop it at any time; the same
# command resumes. The best network so far is FOLDER/best.knet.
#
#   nice scripts/train-loop.sh [FOLDER]             default: runs/loop
#
# The settings below come from the environment. Change them only between rounds.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$root/runs/loop}
: "${ROUNDS:=1000}"     # the last round
: "${GAMES:=60000}"     # self-play games in each round
: "${NODES:=1500}"      # nodes for each of their moves
: "${WINDOW:=6}"        # how many rounds of games are trained on
: "${EPOCHS:=2}"
: "${MATCH_GAMES:=200}" # on each of the four boards
: "${MATCH_NODES:=5000}"
: "${THREADS:=$(getconf _NPROCESSORS_ONLN)}"

mkdir -p "$folder"
if [[ -z ${KAGETSU:-} ]]; then
    cargo build --quiet --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
    # A copy, so that building again during a round changes nothing.
    KAGETSU=./kagetsu
    cp -f "$root/target/release/kagetsu" "$folder"
fi
cd "$folder"

# Copies in a way that a kill cannot leave half done.
place() {
    cp "$1" "$2.part"
    mv "$2.part" "$2"
}

# Succeeds if the candidate of round $1 leads its parent by more than one standard error.
wins_match() {
    local board lead=0 decided=0 wins losses result
    for board in freestyle:15 freestyle:20 standard:15 renju:15; do
        result=$("$KAGETSU" match --engine "self:net=$1/candidate.knet" --engine "self:net=$1/parent.knet" \
            --rule "${board%:*}" --size "${board#*:}" --games "$MATCH_GAMES" --nodes "$MATCH_NODES" \
            --draw-after 150 --seed "$seed" --concurrency "$THREADS" --out "$1/${board/:/}" --json) || exit
        read -r wins losses < <(jq --raw-output '"\(.wins) \(.losses)"' <<<"$result") || exit
        echo "$1, $board: won $wins, lost $losses"
        lead=$((lead + wins - losses)) decided=$((decided + wins + losses))
    done
    ((lead > 0 && lead * lead > decided))
}

[[ -f best.knet ]] || place "$root/nets/kagetsu.knet" best.knet
for ((round = 1; round <= ROUNDS; round++)); do
    this=round-$round
    [[ ! -f $this/verdict ]] || continue
    mkdir -p "$this"
    [[ -f $this/parent.knet ]] || place best.knet "$this/parent.knet"
    # From the network too, so that a loop begun afresh does not repeat an earlier one's openings.
    seed=$(($(cksum <"$this/parent.knet" | cut -d ' ' -f 1) * 1000 + round))

    if [[ ! -f $this/candidate.knet ]]; then
        "$KAGETSU" selfplay --net "$this/parent.knet" --games "$GAMES" --nodes "$NODES" \
            --seed "$seed" --threads "$THREADS" --out "$this/games"
        games=()
        for ((earlier = round; earlier > 0 && earlier > round - WINDOW; earlier--)); do
            games+=("round-$earlier/games")
        done
        "$KAGETSU" train "${games[@]}" --from "$this/parent.knet" --epochs "$EPOCHS" \
            --seed "$round" --threads "$THREADS" --out "$this/candidate.knet"
    fi

    verdict=rejected
    if wins_match "$this"; then
        place "$this/candidate.knet" best.knet
        verdict=promoted
    fi
    echo "$this: $verdict" | tee "$this/verdict"
done
