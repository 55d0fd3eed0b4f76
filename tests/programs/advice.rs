//! `kagetsu advise`

use serde_json::Value;

fn advise(arguments: &str) -> Value {
    crate::run_json(".".as_ref(), &format!("advise --nodes 8000 --procedure {arguments}"))
}

#[test]
fn swap2_goes_on_under_the_standard_rule() {
    assert_eq!(advise("swap2 h8 i9 j8")["rule"], "standard");
}

#[test]
fn the_advice_and_the_table_of_fifth_moves_have_the_same_figures() {
    // The first is in the built-in book, and the second is not.
    for stones in ["h8 h9 h6 g8", "h8 i9 i8 k7"] {
        let after = |steps: &str| advise(&format!("soosyrv-8 {stones} {steps}"));
        let size =
            |score: &Value| score["score"].as_i64().map(i64::abs).or(score["plies"].as_i64());

        let offering = after("declare:8 stay");
        let table = &offering["fifth_moves"].as_array().unwrap()[..8];
        let offer = |row: &Value| format!("offer:{}", row["move"].as_str().unwrap());
        assert_eq!(offering["advice"], table.iter().map(offer).collect::<Value>());
        assert_eq!(offering["choices"][0]["win_rate"], table[7]["win_rate"], "{offering}");

        let swapping = after("declare:3");
        assert_eq!(size(&swapping["choices"][0]), size(&swapping["fifth_moves"][2]), "{swapping}");

        let declaring = after("");
        for choice in declaring["choices"].as_array().unwrap() {
            let count: usize = choice["actions"][0].as_str().unwrap()[8..].parse().unwrap();
            assert_eq!(size(choice), size(&declaring["fifth_moves"][count - 1]), "{declaring}");
        }

        let spoilt = after("declare:2 stay offer:a1");
        let worst =
            spoilt["fifth_moves"].as_array().unwrap().iter().find(|row| row["move"] == "a1");
        assert_eq!(spoilt["choices"][0]["win_rate"], worst.unwrap()["win_rate"], "{spoilt}");
    }
}
