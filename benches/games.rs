//! The time and memory that `kagetsu games` takes for RenjuNet databases of growing size.
//!
//! `cargo bench --bench games` prints a line for each size and filter, and fails if 100,000 games
//! take 3 s, or if four times the games cost over five times as much. Memory is measured on Linux.

use std::fmt::Write as _;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;

const COUNTS: [usize; 3] = [25_000, 100_000, 400_000];
const FILTERS: [&str; 5] =
    ["", "--json", "--player surname1", "--opening D4", "--position h8 h9 i9"];
/// The name of each rule, its chances to swap, and the fifth moves that are rejected.
const RULES: [(&str, usize, usize); 4] =
    [("RIF", 1, 1), ("Yamaguchi", 1, 2), ("Soosyrv-8", 2, 7), ("Taraguchi-10", 5, 0)];

fn database(count: usize, random: &mut Rng) -> Result<String, std::fmt::Error> {
    let (players, events) = (count / 10, count / 50);
    let mut text = "<?xml version=\"1.0\"?>\n<database>\n".to_owned();
    for (id, (name, ..)) in RULES.iter().enumerate() {
        writeln!(text, r#"<rule id="{id}" name="{name}"/>"#)?;
    }
    for id in 0..players {
        writeln!(text, r#"<player id="{id}" name="Námé{id}" surname="Surname{id}" country="1"/>"#)?;
    }
    for id in 0..events {
        writeln!(text, r#"<tournament id="{id}" name="Championship {id}" start="2020-01-02"/>"#)?;
    }
    for id in 0..count {
        let rule = random.usize(..RULES.len());
        let (_, swaps, rejected) = RULES[rule];
        let swaps: String = (0..swaps).map(|_| if random.bool() { 'R' } else { '-' }).collect();
        let length = random.usize(15..75);
        let points = points(length + rejected, random);
        let (moves, offers) = (points[..length].join(" "), points[length..].join(","));
        let [event, black, white] = [events, players, players].map(|count| random.usize(..count));
        writeln!(
            text,
            r#"<game id="{id}" publisher="1" tournament="{event}" round="7" rule="{rule}" black="{black}" white="{white}" bresult="0.5" btime="8" wtime="8" opening="4" alt="{offers}" swap="{swaps}">
<move>{moves}</move>
</game>"#
        )?;
    }
    Ok(text + "</database>\n")
}

/// The first five lie ever further from the centre, as the procedures demand.
fn points(count: usize, random: &mut Rng) -> Vec<String> {
    let mut points = Vec::new();
    while points.len() < count {
        let reach = points.len().min(7) as u8;
        let [column, row] = [b'h', 8].map(|middle| random.u8(middle - reach..=middle + reach));
        let point = format!("{}{row}", char::from(column));
        if !points.contains(&point) {
            points.push(point);
        }
    }
    points
}

/// The seconds, and the most megabytes held when the listing starts.
fn measure(file: &Path, filter: &str) -> io::Result<[f64; 2]> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_kagetsu"));
    command.arg("games").arg(file).args(filter.split_whitespace());
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut output = child.stdout.take().expect("it is piped");
    output.read_exact(&mut [0])?;
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
    let peak = |status: String| {
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    let megabytes = status.ok().and_then(peak).map_or(f64::NAN, |kilobytes| kilobytes / 1000.0);
    io::copy(&mut output, &mut io::sink())?;
    assert!(child.wait()?.success());
    Ok([started.elapsed().as_secs_f64(), megabytes])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut costs) = (tempfile::tempdir()?, Vec::new());
    let file = folder.path().join("games.rif");
    for count in COUNTS {
        std::fs::write(&file, database(count, &mut Rng::with_seed(1))?)?;
        let mut most = [0.0_f64; 2];
        for filter in FILTERS {
            let mut runs =
                (0..3).map(|_| measure(&file, filter)).collect::<io::Result<Vec<_>>>()?;
            runs.sort_by(|one, other| one[0].total_cmp(&other[0]));
            let [seconds, megabytes] = runs[1];
            let size = file.metadata()?.len() / 1_000_000;
            println!(
                "{count:>6} games, {size:>3} MB  {filter:<20} {seconds:5.2} s  {megabytes:5.0} MB"
            );
            most = [most[0].max(seconds), most[1].max(megabytes)];
        }
        costs.push(most);
    }
    assert!(costs[1][0] < 3.0, "100,000 games took too long");
    for pair in costs.windows(2) {
        assert!(
            (0..2).all(|cost| pair[1][cost] <= 5.0 * pair[0][cost]),
            "the cost outgrows the file"
        );
    }
    Ok(())
}
