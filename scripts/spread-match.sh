#!/usr/bin/env bash
# Plays a match in shards on several machines with GNU parallel, and merges them in FOLDER/merged.
# The same command resumes.
#
#   scripts/spread-match.sh HOSTS SHARDS FOLDER MATCH ARGUMENTS
#
# HOSTS is a list for parallel's --sshlogin: `4/alpha,2/beta` plays four shards at a time on alpha
# and two on beta, and `:` is this machine. FOLDER is a relative path. Each host needs bash, rsync,
# the same kagetsu (on its PATH, or at $KAGETSU), and the engines and openings at the same paths.
set -euo pipefail
if (($# < 4)) || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^[[:alnum:]_][[:alnum:]_./-]*$ ]]; then
    echo "usage: $0 HOSTS SHARDS FOLDER MATCH ARGUMENTS (FOLDER is a plain relative path)" >&2
    exit 2
fi
hosts=$1 shards=$2 folder=$3
shift 3
kagetsu=${KAGETSU:-kagetsu}

# In the environment, where parallel cannot mistake a part of it for a replacement string.
KAGETSU_MATCH=$(printf '%q ' "$kagetsu" match "$@")
export KAGETSU_MATCH
mkdir -p "$folder"
# shellcheck disable=SC2016 # The variable is expanded on the host.
seq "$shards" | parallel --sshlogin "$hosts" --env KAGETSU_MATCH --return "$folder/shard-{}" \
    --joblog "$folder/jobs.log" --resume-failed \
    'bash -c "$KAGETSU_MATCH' "--shard {}/$shards --out $folder/shard-{}\" >/dev/null"

json=()
for argument in "$@"; do
    [[ $argument != --json ]] || json=(--json)
done
"$kagetsu" match --merge "$folder"/shard-* --out "$folder/merged" "${json[@]}"
