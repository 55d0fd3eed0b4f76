//! Players' files: no command loses what they hold.

use std::fs;

use crate::{assert_refused, run};

const WON: &str = "(;GM[4]SZ[15];B[hh];W[aa];B[ih];W[ac];B[jh];W[ae])";

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = &tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("game"), WON).unwrap();
    fs::create_dir(folder.join("inner")).unwrap();
    fs::hard_link(folder.join("game"), folder.join("hard")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../game", folder.join("inner/soft")).unwrap();
    let names = ["game", "./game", "inner/../game", "hard", "inner/soft"];
    for name in names.into_iter().filter(|name| folder.join(name).exists()) {
        for command in [
            "convert game -o",
            "solve game --proof",
            "solve h8 --net game --proof",
            "review game --sgf",
            "review game --html",
            "show game --svg",
            "show game --log",
            "train other game --out",
            "train other --from game --out",
            "selfplay --games 1 --net game --out",
            "openings generate --net game --out",
            "book extend game",
            "tune --openings game --log",
        ] {
            assert_refused(folder, &format!("{command} {name}"), "are the same file");
            assert_eq!(fs::read_to_string(folder.join("game")).unwrap(), WON);
        }
    }
    assert_refused(folder, "review game --sgf new --html inner/../new", "are the same file");
    run(folder, "--log log convert game -o new");
}

#[test]
fn a_name_never_gets_the_content_of_another_format() {
    let folder = &tempfile::tempdir().unwrap();
    let folder = folder.path();
    for arguments in [
        "convert h8 -o x.rif",
        "convert h8 -o x.POS",
        "convert h8 --to sgf -o x.lib",
        "convert h8 --to moves -o x.sgf",
        "solve h8 --proof x.lib",
        "review h8 --sgf x.psq",
        "review h8 --html x.sgf",
        "openings generate --out x.sgf",
        "selfplay --games 1 --out x.sgf",
    ] {
        assert_refused(folder, arguments, "the name promises a .");
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    run(folder, "convert h8 --to sgf -o x.txt");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_not_there_yet_stays_a_link() {
    let folder = &tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::os::unix::fs::symlink("real", folder.join("link")).unwrap();
    run(folder, "convert h8 -o link");
    assert_eq!(fs::read_to_string(folder.join("real")).unwrap(), "h8\n");
}
