//! Procedures in matches, and `advise`.

use tempfile::tempdir;

use crate::{BRAIN, assert_refused, play_lines, run_json};

#[test]
fn every_procedure_is_played_in_the_process_and_through_the_protocol() {
    let folder = tempdir().unwrap();
    let names =
        "pro long-pro swap1 swap swap2 rif yamaguchi soosorv-8 tarannikov taraguchi-10 lianhuan";
    for name in names.split(' ') {
        let engines = format!("--engine '{BRAIN}' --engine self:opening=random");
        let options =
            format!("--procedure {name} --games 2 --nodes 500 --draw-after 12 --out {name}");
        let result = run_json(folder.path(), &format!("match {engines} {options}"));
        assert!(result["games"] == 2 && result["forfeits"] == 0, "{name}: {result}");
        play_lines(folder.path(), &format!("{name}/game-000001.sgf --colour both"), "");
    }
}

#[test]
fn advice_names_the_step_and_ranks_the_fifth_moves() {
    let folder = tempdir().unwrap();
    let advice = |steps| {
        run_json(folder.path(), &format!("advise --procedure soosorv-8 --nodes 20000 {steps}"))
    };
    assert_eq!(advice("h8 h9 i9")["opening"]["code"], "D4");
    let offering = advice("h8 i9 i8 h9 3 stay");
    assert_eq!(offering["advice"].as_array().unwrap().len(), 3);
    let rates = offering["fifth_moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["win_rate"].as_f64().unwrap());
    assert!(rates.clone().count() >= 3 && rates.is_sorted_by(|first, second| first >= second));
    assert_refused(folder.path(), "advise --procedure rif h8 a1", "none of the 26");
}
