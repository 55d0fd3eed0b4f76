#!/usr/bin/env bash
# Builds the npm package into target/npm, and the board as a static site into target/site.
# It needs the target wasm32-unknown-unknown. WASM_TOOLCHAIN may name the folder of another Rust that has it.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
package=$target/npm site=$target/site

# The remapping keeps this machine's paths out of what is published.
CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=$HOME=~" \
    PATH=${WASM_TOOLCHAIN:+$WASM_TOOLCHAIN/bin:}$PATH \
    cargo build --locked --profile web --package kagetsu-wasm --target wasm32-unknown-unknown \
    --target-dir "$target/wasm"

rm -rf "$package" "$site"
cargo run --locked --quiet --package kagetsu-bindgen --example bindgen -- \
    "$target/wasm/wasm32-unknown-unknown/web/kagetsu_wasm.wasm" "$package"
cp bindings/wasm/package.json bindings/wasm/js/* LICENSE-* "$package"
cp docs/javascript.md "$package/README.md"

mkdir "$site"
cp web/* "$site"
rm "$site"/{messages.js,review.html,review.css,review-page.js}
cp bindings/wasm/site/* "$package"/{native.js,native_bg.wasm,flag.js} "$site"
# The browser would otherwise learn of each file only from the one before.
links=$(grep -h '^import' web/*.js | grep -o '"./[^"]*' | cut -d / -f 2 | sort -u | xargs printf '<link rel="modulepreload" href="%s">')
links='<link rel="preload" href="native_bg.wasm" as="fetch" crossorigin>'$links
sed "s|</head>|$links&|" web/index.html >"$site/index.html"
files=$(cd "$site" && echo ./ *)
build=$(cat "$site"/* | cksum | cut -d ' ' -f 1)
sed "s|{files}|$files|; s|{build}|$build|" bindings/wasm/site/offline-worker.js >"$site/offline-worker.js"
echo "$package and $site are built"
