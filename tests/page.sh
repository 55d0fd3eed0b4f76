#!/usr/bin/env bash
# Steps through a review's page in headless Chromium. KAGETSU names the program.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$KAGETSU" convert h8 h9 i9 g7 i8 g8 i7 a1 i6 i5 i10 --to sgf |
    sed 's|SZ\[15\]|&PB[</script><img src=x>]|' >"$folder/game.sgf"
"$KAGETSU" review "$folder/game.sgf" --nodes 5000 --html "$folder/page.html" >/dev/null

cat >>"$folder/page.html" <<'END'
<script>
const element = (id) => document.getElementById(id);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
const state = () => element("status").textContent + element("board").innerHTML;
const after = (action) => (action(), state());
const start = after(() => press("Home"));
const end = after(() => press("End"));
const graph = element("graph").getBoundingClientRect();
const checks = {
  ends: start !== end,
  graph: after(() => element("graph").dispatchEvent(new MouseEvent("click", { clientX: graph.left + 4 }))) === start,
  button: after(() => element("forward").click()) !== start,
  arrow: after(() => press("ArrowLeft")) === start,
  mistake: after(() => press("m")) !== start && element("remark").textContent !== "",
  line: state() !== after(() => press("b")),
  name: element("title").textContent.includes("</" + "script><img src=x>") && !document.images.length,
  phone: document.documentElement.scrollWidth <= innerWidth,
};
document.title = "failed:" + Object.keys(checks).filter((name) => !checks[name]);
</script>
END

title=$(chromium --headless --no-sandbox --disable-gpu --user-data-dir="$folder/profile" \
    --window-size=500,900 --dump-dom "file://$folder/page.html" 2>/dev/null | grep -o '<title>[^<]*')
if [[ $title != "<title>failed:" ]]; then
    echo "the review's page: $title" >&2
    exit 1
fi
