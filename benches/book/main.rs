//! The bars for books. It needs Linux, and 3 GB of space for temporary files.
//!
//! `cargo bench --bench book [PART]` runs `size`, `recall`, `speed` and `kill`, and fails if a bar is
//! missed. `KAGETSU_PEER` may name another engine with Yixin-Board's database, to be timed beside ours.

mod host;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use host::{BRAIN, Host, megabytes};
use serde_json::Value;

/// The engine must not prove a win in these, for its depth then tells little.
const OPENINGS: [&str; 4] = ["h8 i9 j7", "k14 k10 o10 n10", "c3 e4 d6", "h8 i9 f6 i8 i7"];

fn kagetsu(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kagetsu"));
    command.current_dir(folder).args(arguments.split(' ')).stderr(Stdio::null());
    command
}

fn json(folder: &Path, arguments: &str) -> Value {
    let output = kagetsu(folder, arguments).arg("--json").output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{arguments} failed"))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A .db file of random positions of 8 to 23 stones, in the form and the order that Rapfi writes.
fn write_database(path: &Path, count: usize, random: &mut Rng) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    file.write_all(&(count as u32).to_le_bytes()).unwrap();
    for stones in 8..24 {
        let mut keys: Vec<_> = (0..count / 16).map(|_| random_key(stones, random)).collect();
        keys.sort_unstable();
        for key in keys {
            let record = [0xff, random.u8(..), 0, random.u8(..) | 3, 0];
            for field in [&key[..], &record] {
                file.write_all(&(field.len() as u16).to_le_bytes()).unwrap();
                file.write_all(field).unwrap();
            }
        }
    }
    file.flush().unwrap();
}

fn random_key(count: usize, random: &mut Rng) -> Vec<u8> {
    let mut stones = Vec::new();
    while stones.len() < count {
        let stone = [random.u8(3..12), random.u8(3..12)];
        stones.extend((!stones.contains(&stone)).then_some(stone));
    }
    let image = |symmetry: u8| {
        let turn = |&[x, y]: &[u8; 2]| {
            let [x, y] = if symmetry & 4 == 0 { [x, y] } else { [y, x] };
            [[x, 14 - x][usize::from(symmetry & 1)], [y, 14 - y][usize::from(symmetry >> 1 & 1)]]
        };
        let mut image: Vec<_> = stones.iter().map(turn).collect();
        image.chunks_mut(count.div_ceil(2)).for_each(<[_]>::sort_unstable);
        [&[0, 15, 15], image.as_flattened()].concat()
    };
    (0..8).map(image).min().expect("there are images")
}

/// The seconds and the megabytes that it takes.
fn import(folder: &Path, name: &str) -> [f64; 2] {
    let (started, mut peak) = (Instant::now(), f64::NAN);
    let mut command = kagetsu(folder, &format!("book import {name}.book {name}.db"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = megabytes(&child).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success());
    [started.elapsed().as_secs_f64(), peak]
}

/// The milliseconds from the start of the process to the first answer, and the megabytes then.
fn first_answer(program: &str, folder: &Path, file: &str) -> [f64; 2] {
    let started = Instant::now();
    let mut host = Host::start(program, folder);
    let stones = "7,7\n7,8\n8,8\n6,6\n9,7\n5,9\n8,6\n6,9";
    let query = format!("yxsetdatabase\n{file}\nyxquerydatabaseall\n{stones}\ndone");
    host.ask(&query, "MESSAGE DATABASE DONE").expect("it answers");
    [1000.0 * started.elapsed().as_secs_f64(), megabytes(&host.child).expect("this is Linux")]
}

fn size(folder: &Path) {
    let [small, large] = [("small", 1_000_000), ("large", 10_000_000)].map(|(name, count)| {
        write_database(&folder.join(format!("{name}.db")), count, &mut Rng::with_seed(1));
        let [seconds, peak] = import(folder, name);
        let length = folder.join(format!("{name}.book")).metadata().unwrap().len() / 1_000_000;
        println!("import of {count}: {seconds:.1} s and {peak:.0} MB, for a book of {length} MB");
        [seconds, peak]
    });
    assert!(large[0] < 15.0 * small[0] && large[1] < 2.0 * small[1], "the cost outgrows the file");
    let peer = std::env::var("KAGETSU_PEER").ok();
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let [time, peak] = first_answer(BRAIN, folder, "large.book");
        print!("first answer: {time:.1} ms and {peak:.0} MB");
        assert!(peak < 100.0);
        times.push(time);
        if let Some([their_time, peak]) =
            peer.as_ref().map(|it| first_answer(it, folder, "large.db"))
        {
            print!("; the peer takes {their_time:.0} ms and {peak:.0} MB");
            ratios.push(their_time / time);
        }
        println!();
    }
    assert!(median(times) < 50.0 && ratios.iter().all(|&ratio| ratio >= 20.0));
}

fn recall(folder: &Path) {
    for moves in OPENINGS {
        let analyse =
            |seconds| json(folder, &format!("analyze {moves} --book own.book --time {seconds}s"));
        let (first, started) = (analyse(10), Instant::now());
        let (again, time) = (analyse(10), started.elapsed());
        let depths = [&first, &analyse(20)].map(|found| found["depth"].as_u64().unwrap());
        println!("{moves}: recalled in {time:.1?}; depths after 10 s and 20 s more: {depths:?}");
        assert!(again == first && time < Duration::from_millis(50) && depths[1] > depths[0]);
    }
}

/// Over the whole process, so that opening the book and saving count too.
fn speed(folder: &Path) {
    write_database(&folder.join("known.db"), 1_000_000, &mut Rng::with_seed(1));
    import(folder, "known");
    let mut ratios = Vec::new();
    for (far, moves) in (1..=6).flat_map(|row| OPENINGS.map(|moves| (row, moves))) {
        let [with, without] = [" --book known.book", ""].map(|book| {
            let started = Instant::now();
            let found = json(folder, &format!("analyze {moves} o{far} a{far} --time 3s{book}"));
            found["nodes"].as_f64().unwrap() / started.elapsed().as_secs_f64()
        });
        ratios.push(with / without);
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    let squares: f64 = ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum();
    let error = 2.07 * (squares / (ratios.len() * (ratios.len() - 1)) as f64).sqrt();
    println!("nodes/s with a book: {mean:.3} ± {error:.3} of those without");
    assert!(mean >= 0.95);
}

/// Kills an editor, an analysis and an import that share one book, all at a random moment.
fn kill(folder: &Path) {
    let (random, mut acknowledged) = (&mut Rng::with_seed(1), Vec::new());
    write_database(&folder.join("more.db"), 16_000, random);
    // Only one corner is taken, so no two of these positions are mirror images.
    let stones = |number: usize| {
        format!("0,0\n{},{}\n14,{}\ndone", 1 + number % 13, number / 13 % 15, 1 + number / 195)
    };
    let open = || {
        let mut host = Host::start(BRAIN, folder);
        host.ask("yxsetdatabase\nkilled.book", "MESSAGE DATABASE LOAD DONE").expect("it opens");
        host
    };
    for round in 0..200 {
        let mut host = open();
        let analysis = format!("book extend killed.book --nodes {} --threads 1", 500 + round);
        let others = [&analysis, "book import killed.book more.db"]
            .map(|arguments| kagetsu(folder, arguments).stdout(Stdio::null()).spawn().unwrap());
        let ids = others.iter().chain([&host.child]).map(|child| child.id().to_string());
        let script = format!(
            "sleep 0.{:03}; kill -9 {}",
            random.u32(..400),
            ids.collect::<Vec<_>>().join(" ")
        );
        let mut killer = Command::new("sh").args(["-c", &script]).spawn().unwrap();
        let first = acknowledged.len();
        for number in (first..).take(12) {
            let edit = format!("yxedittvddatabase 2 -1 {number} 0\n{}", stones(number));
            let Some(reply) = host.ask(&edit, "MESSAGE DATABASE ONE") else { break };
            acknowledged.push(reply);
            std::thread::sleep(Duration::from_millis(random.u64(..60)));
        }
        killer.wait().unwrap();
        others.into_iter().for_each(|mut child| drop(child.wait()));
        json(folder, "book show killed.book");
    }
    let mut host = open();
    for (number, reply) in acknowledged.iter().enumerate() {
        let found =
            host.ask(&format!("yxquerydatabaseone\n{}", stones(number)), "MESSAGE DATABASE ONE");
        assert_eq!(found.as_ref(), Some(reply));
    }
    assert!(kagetsu(folder, "book export killed.book all.csv").output().unwrap().status.success());
    println!("after 200 kills of three programs, all {} edits are there", acknowledged.len());
}

fn main() {
    let asked = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let parts = [("size", size as fn(&Path)), ("recall", recall), ("speed", speed), ("kill", kill)];
    for (name, part) in parts {
        if asked.as_ref().is_none_or(|asked| asked == name) {
            part(tempfile::tempdir().unwrap().path());
        }
    }
}
