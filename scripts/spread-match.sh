#!/usr/bin/env bash
# Plays a match in shards on several machines with GNU parallel, and merges them in FOLDER/merged.
# The same command resumes. With --sprt it plays in rounds, and stops after the one that decides.
#
#   scripts/spread-match.sh HOSTS SHARDS FOLDER MATCH ARGUMENTS
#
# HOSTS is a list for parallel's --sshlogin: `4/alpha,2/beta` plays four shards at a time on alpha
# and two on beta, and `:` is this machine. FOLDER is a relative path. Each host needs bash, rsync,
# the same kagetsu (on its PATH, or at $KAGETSU), and the engines and openings at the same paths.
# With --sprt, this machine needs jq.
set -euo pipefail
if (($# < 4)) || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^[[:alnum:]_][[:alnum:]_./-]*$ ]]; then
    echo "usage: $0 HOSTS SHARDS FOLDER MATCH ARGUMENTS (FOLDER is a plain relative path)" >&2
    exit 2
fi
hosts=$1 shards=$2 folder=$3
shift 3
kagetsu=${KAGETSU:-kagetsu}

match=() json=() most='' is_test=''
while (($#)); do
    case $1 in
    --games) most=${2-} && shift ;;
    --games=*) most=${1#*=} ;;
    --json) json=(--json) ;;
    --sprt | --sprt=*) is_test=yes match+=("$1") ;;
    *) match+=("$1") ;;
    esac
    shift
done

# Plays the shards up to GAMES games in all, or the usual number. A shard's folder travels both
# ways, since another host may get it next.
play() {
    # In the environment, where parallel cannot mistake a part of it for a replacement string.
    KAGETSU_MATCH=$(printf '%q ' "$kagetsu" match "${match[@]}" ${1:+--games "$1"})
    export KAGETSU_MATCH
    seq -f "$folder/shard-%.0f" "$shards" | xargs mkdir -p
    # shellcheck disable=SC2016 # The variable is expanded on the host.
    seq "$shards" | parallel --sshlogin "$hosts" --env KAGETSU_MATCH \
        --transferfile "$folder/shard-{}" --return "$folder/shard-{}" \
        --joblog "$folder/jobs${1:+-$1}.log" --resume-failed \
        'bash -c "$KAGETSU_MATCH' "--shard {}/$shards --out $folder/shard-{}\" >/dev/null"
}

merge() {
    "$kagetsu" match --merge "$folder"/shard-* --out "$folder/merged" "$@"
}

if [[ ! $most =~ ^([1-9][0-9]*)?$ ]]; then
    echo "--games takes a number" >&2
    exit 2
elif [[ $is_test ]]; then
    games=0 most=${most:-100000}
    while ((games < most)); do
        # Ten pairs for each shard, and more as the test drags on.
        step=$((20 * shards * (1 + games / (80 * shards))))
        games=$((games + step < most ? games + step : most))
        play "$games"
        # Once most games are repeats, further rounds would add little else.
        is_over=$(merge --json | jq '.sprt.accepted != null or .repeats > .games')
        [[ $is_over == false ]] || break
    done
else
    play "$most"
fi
merge "${json[@]}"
