#!/usr/bin/env bash
# Runs the test suite with the programs of this system's release archives, in place of those that
# cargo builds. On Windows it needs Git's bash, and the brain is that of the Gomocup archive.
#
#   scripts/test-package.sh FOLDER [CARGO TEST ARGUMENTS]     FOLDER holds what package.sh built
set -euo pipefail
packages=$(cd "${1:?give the folder of the archives}" && pwd)
shift
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

if command -v cygpath >/dev/null; then
    unzip -qj "$packages"/kagetsu-*-windows-x86_64.zip '*/kagetsu.exe' -d "$stage"
    unzip -q "$packages"/kagetsu-*-gomocup.zip -d "$stage"
    KAGETSU_TESTED=$(cygpath -m "$stage/kagetsu.exe")
    KAGETSU_TESTED_BRAIN=$(cygpath -m "$stage/pbrain-kagetsu64.exe")
else
    system=$(uname -s | sed 's/Darwin/macos/; s/Linux/linux/')-$(uname -m)
    tar -xzf "$packages"/kagetsu-*-"$system".tar.gz --strip-components 1 -C "$stage"
    KAGETSU_TESTED=$stage/bin/kagetsu
    KAGETSU_TESTED_BRAIN=$stage/bin/pbrain-kagetsu
fi
export KAGETSU_TESTED KAGETSU_TESTED_BRAIN
cargo test --locked "$@"
