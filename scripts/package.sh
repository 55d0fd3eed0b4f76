#!/usr/bin/env bash
# Builds release archives into target/packages. docs/releasing.md says what each holds and needs.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cargo pkgid | sed 's/.*[#@]//')
target=${CARGO_TARGET_DIR:-target}
mkdir -p "$target/packages"
packages=$(cd "$target/packages" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
manual=(README.md LICENSE-APACHE LICENSE-MIT docs)

windows() {
    local triple=x86_64-pc-windows-gnu name=kagetsu-$version-windows-x86_64
    local built=$target/$triple/release entry=kagetsu-$version-gomocup.zip
    cargo build --release --locked --target "$triple"
    mkdir "$stage/$name"
    cp -R "$built/kagetsu.exe" "$built/pbrain-kagetsu.exe" "${manual[@]}" "$stage/$name"
    cp "$built/pbrain-kagetsu.exe" "$stage/pbrain-kagetsu64.exe"
    (cd "$stage" && zip -q9X "$entry" pbrain-kagetsu64.exe && zip -q9Xr "$name.zip" "$name")
    if (($(wc -c <"$stage/pbrain-kagetsu64.exe") >= 8000000)); then
        echo "pbrain-kagetsu64.exe is over Gomocup's 8 MB" >&2
        exit 1
    fi
    mv "$stage/$entry" "$stage/$name.zip" "$packages"
}

# Laid out as /usr/local is.
native() {
    local name root
    name=kagetsu-$version-$(uname -s | sed 's/Darwin/macos/; s/Linux/linux/')-$(uname -m)
    root=$stage/$name
    cargo build --release --locked
    mkdir -p "$root"/{bin,share/{doc/kagetsu,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
    cp "$target"/release/{kagetsu,pbrain-kagetsu} "$root/bin"
    cp -R "${manual[@]}" "$root/share/doc/kagetsu"
    "$root/bin/kagetsu" man "$root/share/man/man1"
    "$root/bin/kagetsu" completions bash >"$root/share/bash-completion/completions/kagetsu"
    "$root/bin/kagetsu" completions zsh >"$root/share/zsh/site-functions/_kagetsu"
    "$root/bin/kagetsu" completions fish >"$root/share/fish/vendor_completions.d/kagetsu.fish"
    tar -czf "$stage/$name.tar.gz" -C "$stage" "$name"
    mv "$stage/$name.tar.gz" "$packages"
}

case ${1:-all} in
windows) windows ;;
native) native ;;
all)
    windows
    native
    ;;
*)
    echo "usage: $0 [windows|native]" >&2
    exit 2
    ;;
esac
ls -l "$packages"
