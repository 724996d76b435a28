//! The binary against its peers and against itself, taking turns so that both meet the same noise.
//! Each of our runs checks its answer. `docs/benchmarks.md` says how to name the peers.
//!
//! `cargo bench --bench peers --features cluster [-- ROW...]`

mod inputs;

use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use klotski::{Options, Puzzle};

const LEAST_TURNS: usize = 3;
const MOST_TURNS: usize = 15;
const PATIENCE: Duration = Duration::from_secs(15);

/// Runs once, and returns the seconds that count.
type Timed<'a> = Box<dyn Fn() -> f64 + 'a>;

/// A line of the file that `KLOTSKI_PEERS` names.
#[derive(serde::Deserialize)]
struct Peer {
    /// One of our rows, or a puzzle file to solve.
    row: String,
    name: String,
    command: Vec<String>,
}

struct Row<'a> {
    name: String,
    ours: Timed<'a>,
    others: Vec<(String, Timed<'a>)>,
    /// It takes minutes, so it runs only if it is named.
    is_long: bool,
}

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

fn command(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_klotski"));
    command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::piped());
    command
}

/// The whole process, which must print `answer`.
fn klotski<'a>(arguments: impl Into<String>, answer: &'a str, folder: &'a Path) -> Timed<'a> {
    let arguments = arguments.into();
    Box::new(move || {
        fs::remove_dir_all(folder.join("work")).ok();
        let mut printed = None;
        let time = seconds(|| printed = command(&arguments, folder).output().ok());
        let printed =
            printed.map(|output| [output.stdout, output.stderr].concat()).unwrap_or_default();
        assert!(
            String::from_utf8_lossy(&printed).contains(answer),
            "{arguments} did not print {answer}"
        );
        time
    })
}

/// The whole process, unless it prints `seconds: X` last. The time is multiplied by `scale`.
fn other<'a>(words: Vec<String>, scale: f64, folder: &'a Path) -> Timed<'a> {
    Box::new(move || {
        let mut output = None;
        let time = seconds(|| {
            output = Command::new(&words[0]).args(&words[1..]).current_dir(folder).output().ok()
        });
        let output = output.filter(|output| output.status.success());
        // A peer that fails, or that its own command cuts off, has not finished.
        let Some(output) = output else { return f64::INFINITY };
        let own = String::from_utf8_lossy(&output.stdout)
            .rsplit_once("seconds: ")
            .and_then(|(_, rest)| rest.trim().parse().ok());
        scale * own.unwrap_or(time)
    })
}

/// Two processes of one thread each.
fn cluster<'a>(arguments: &'a str, answer: &'a str, folder: &'a Path) -> Timed<'a> {
    Box::new(move || {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let hosts =
            listeners.map(|listener| format!("{}\n", listener.local_addr().expect("it is bound")));
        fs::write(folder.join("hosts"), hosts.concat()).expect("a scratch folder");
        let rank = |rank: usize| format!("{arguments} -j 1 --hosts hosts --rank {rank}");
        let mut second = command(&rank(1), folder).spawn().expect("the binary");
        let time = klotski(rank(0), answer, folder)();
        assert!(second.wait().is_ok_and(|status| status.success()));
        time
    })
}

fn write_packs(folder: &Path) {
    let codes = inputs::random_codes(1_000_000);
    fs::write(folder.join("million"), &codes).expect("a scratch folder");
    fs::write(folder.join("thousand"), &codes[..6000]).expect("a scratch folder");
    fs::copy("data/traditional.txt", folder.join("traditional")).expect("the pack");
    command("convert traditional --format code -o codes", folder).status().expect("the binary");
}

fn rows(folder: &Path) -> Vec<Row<'_>> {
    let python = |arguments: &str, scale: f64, name: &str| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/py_klotski.py");
        let Ok(program) = env::var("KLOTSKI_PYTHON") else { return Vec::new() };
        let words = [program.as_str(), script].into_iter().chain(arguments.split(' '));
        vec![(name.to_owned(), other(words.map(String::from).collect(), scale, folder))]
    };
    let ours = |arguments: &str, answer| klotski(arguments, answer, folder);
    let row = |name: &str, ours, others| Row { name: name.into(), ours, others, is_long: false };
    let long = |row| Row { is_long: true, ..row };
    let classic = || {
        let puzzle: Puzzle = "ABBC/ABBC/DEEF/DGHF/I..J".parse().expect("a board");
        assert_eq!(
            klotski::explore(&puzzle, &Options::new().threads(1)).expect("no folder").states(),
            25_955
        );
    };
    // From inside a pool of one thread, since py-klotski hands nothing to another thread either.
    let classic = move || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
        pool.install(|| (0..200).map(|_| seconds(classic)).fold(f64::MAX, f64::min))
    };
    let (tiles, all_tiles) = ("explore tiles-3x4 --count-only", "239,500,800");
    let levels = "explore tiles-3x4 --count-only --visited partitions";
    let two_threads = |command| ours(&format!("{command} -j 2"), all_tiles);
    let random = |file| format!("batch {file} --input-format short-code -j 2 -o out.csv");
    let mut rows = vec![
        row("classic", Box::new(classic), python("build_all 1A9BF0C 200", 1.0, "py-klotski")),
        row(
            "largest",
            ours("explore 10B7F33 -j 2", "964,656"),
            python("build_all 10B7F33 1", 1.0, "py-klotski"),
        ),
        row("euler", ours("explore euler-766 --count-only -j 2", "2,613,742"), Vec::new()),
        row(
            "traditional",
            ours("batch traditional -j 2", "38 solved, 1 unsolvable"),
            python("solve codes", 1.0, "a py-klotski loop"),
        ),
        row(
            "thousand",
            ours(&random("thousand"), "1,000 puzzles"),
            python("solve thousand", 0.5, "half a py-klotski loop"),
        ),
        long(row(
            "million",
            ours(&random("million"), "1,000,000 puzzles"),
            python("solve thousand", 500.0, "the same, scaled"),
        )),
        row("census-4x5", ours("census --board 4x5 -j 2", "28,913,089"), Vec::new()),
        long(row("census-4x6", ours("census --board 4x6 -j 2", "1,749,098,135"), Vec::new())),
        row("tiles-2x5", ours("explore tiles-2x5 --count-only -j 2", "1,814,400"), Vec::new()),
        row(
            "tiles-3x4",
            two_threads(tiles),
            vec![("1 thread".into(), ours(&format!("{tiles} -j 1"), all_tiles))],
        ),
        long(row(
            "levels",
            two_threads(levels),
            vec![
                ("1 thread".into(), ours(&format!("{levels} -j 1"), all_tiles)),
                (
                    "512M and a work folder".into(),
                    ours(&format!("{levels} -j 2 --memory 512M --work-dir work"), all_tiles),
                ),
            ],
        )),
    ];
    if cfg!(feature = "cluster") {
        rows.push(long(row(
            "cluster",
            two_threads(levels),
            vec![("2 processes of 1 thread".into(), cluster(levels, all_tiles, folder))],
        )));
    }
    let listed = env::var("KLOTSKI_PEERS")
        .map(|file| fs::read_to_string(file).expect("the peers file"))
        .unwrap_or_default();
    for peer in serde_json::Deserializer::from_str(&listed).into_iter() {
        let Peer { row: name, name: peer, command } = peer.expect("a row, a name and a command");
        if rows.iter().all(|row| row.name != name) {
            // Its par is its known answer.
            let puzzle: Puzzle =
                fs::read_to_string(&name).expect("a puzzle file").parse().expect("a puzzle");
            let answer = format!(r#""optimal":{},"#, puzzle.par().expect("a par")).leak();
            rows.push(row(&name, ours(&format!("solve {name} -j 2 -f json"), answer), Vec::new()));
        }
        let own = rows.iter_mut().find(|row| row.name == name).expect("it was added");
        own.others.push((peer, other(command, 1.0, folder)));
    }
    rows
}

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let Some(named) = inputs::named_rows() else { return };
    write_packs(folder.path());
    let is_wanted = |row: &Row| {
        if named.is_empty() {
            !row.is_long
        } else {
            named.iter().any(|name| row.name.contains(name))
        }
    };
    for row in rows(folder.path()).into_iter().filter(is_wanted) {
        // A row stops taking turns once it has had its share of time.
        let (began, mut turns) = (Instant::now(), Vec::new());
        while turns.len() < LEAST_TURNS || turns.len() < MOST_TURNS && began.elapsed() < PATIENCE {
            let sides = std::iter::once(&row.ours).chain(row.others.iter().map(|(_, other)| other));
            turns.push(Vec::from_iter(sides.map(|side| side())));
        }
        let ours = spread(turns.iter().map(|turn| turn[0]), 5);
        println!("{:<12} {ours} s, in {} turns", row.name, turns.len());
        for (side, (name, _)) in (1..).zip(&row.others) {
            let time = spread(turns.iter().map(|turn| turn[side]), 5);
            let ratio = spread(turns.iter().map(|turn| turn[side] / turn[0]), 2);
            println!("{:<12} {time} s, {ratio} times ours: {name}", "");
        }
    }
}

/// The median and the range, with so many decimals.
fn spread(values: impl Iterator<Item = f64>, decimals: usize) -> String {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let [least, median, most] = [0, values.len() / 2, values.len() - 1].map(|at| values[at]);
    format!("{median:.decimals$} ({least:.decimals$} to {most:.decimals$})")
}
