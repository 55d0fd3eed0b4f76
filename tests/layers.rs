//! The folders of `src` are layers, and each uses only those before it.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] = [
    "support", "position", "eval", "proof", "search", "engine", "games", "formats", "book",
    "study", "library", "app",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (index, layer) in LAYERS.iter().enumerate() {
        // A test may use any layer to set its scene.
        for path in sources(&root.join(layer)).iter().filter(|path| !path.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(path).unwrap();
            let code = text.split("\nmod tests {").next().unwrap();
            for later in &LAYERS[index + 1..] {
                let is_used = code.contains(&format!("crate::{later}::"));
                assert!(!is_used, "{} uses {later}", path.display());
            }
        }
    }
}
