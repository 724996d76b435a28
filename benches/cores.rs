//! A simulation of many cores. Each job runs once with 64 workers, on the cores that this machine has,
//! and records its tasks. The record is then replayed. `docs/benchmarks.md` says what that leaves out.
//!
//! `cargo bench --bench cores [-- ROW...]`, where a row may also be the path of a puzzle to count.

mod inputs;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};
use std::io::{Cursor, Write, sink};
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use klotski::batch::{Batch, RowStatus};
use klotski::census::PieceSets;
use klotski::formats::{Format, ReadOptions};
use klotski::report::{RowFormat, RowWriter};
use klotski::{Options, Puzzle, TracedTask, formats};

const WORKERS: usize = 64;
/// The count of a puzzle from a file stops here.
const FILE_STATES: u64 = 40_000_000;
/// What it is taken to cost when one thread waits for another: a wake-up and some cache misses.
const HANDOVER: Duration = Duration::from_micros(5);

type Job<'a> = &'a dyn Fn(&Options);

/// The tasks that may begin, and who may take them.
#[derive(Default)]
struct Ready {
    /// The earliest in the record goes first, as it did in the run.
    tasks: BTreeSet<usize>,
    /// For each team, the number of its tasks that are ready or running, and those beyond its width.
    teams: HashMap<usize, (usize, BTreeSet<usize>)>,
}

impl Ready {
    fn add(&mut self, index: usize, task: &TracedTask) {
        if let Some((team, width)) = task.team {
            let (admitted, held) = self.teams.entry(team).or_default();
            if *admitted == width {
                held.insert(index);
                return;
            }
            *admitted += 1;
        }
        self.tasks.insert(index);
    }

    fn finish(&mut self, task: &TracedTask) {
        if let Some((admitted, held)) = task.team.and_then(|(team, _)| self.teams.get_mut(&team)) {
            match held.pop_first() {
                Some(next) => _ = self.tasks.insert(next),
                None => *admitted -= 1,
            }
        }
    }
}

/// The time that the tasks take if each begins as soon as it may and a core is free.
fn replay(tasks: &[TracedTask], cores: usize) -> Duration {
    let mut followers = vec![Vec::new(); tasks.len()];
    let (mut unmet, mut ready) = (Vec::new(), Ready::default());
    for (index, task) in tasks.iter().enumerate() {
        task.after.iter().for_each(|&earlier| followers[earlier].push(index));
        unmet.push(task.after.len());
        if task.after.is_empty() {
            ready.add(index, task);
        }
    }
    let (mut now, mut running) = (Duration::ZERO, BinaryHeap::new());
    loop {
        while running.len() < cores
            && let Some(index) = ready.tasks.pop_first()
        {
            let waits = if tasks[index].after.len() > 1 { HANDOVER } else { Duration::ZERO };
            running.push(Reverse((now + waits + tasks[index].time, index)));
        }
        let Some(Reverse((end, index))) = running.pop() else { return now };
        now = end;
        ready.finish(&tasks[index]);
        for &next in &followers[index] {
            unmet[next] -= 1;
            if unmet[next] == 0 {
                ready.add(next, &tasks[next]);
            }
        }
    }
}

/// The speed-ups are over a plain run, so that what 64 workers do beyond two counts against them.
fn simulate(name: &str, work: Job) {
    let began = ProcessTime::now();
    work(&Options::new().threads(2));
    let plain = began.elapsed();
    let crowded = &mut || work(&Options::new().threads(WORKERS));
    let tasks = klotski::record_tasks(|| ThreadTime::now().as_duration(), crowded);
    let (count, recorded) = (tasks.len(), tasks.iter().map(|task| task.time).sum::<Duration>());
    let [few, many] =
        [16, WORKERS].map(|cores| plain.min(recorded).div_duration_f64(replay(&tasks, cores)));
    println!("{name:<10} {plain:>10.2?} {recorded:>10.2?} {count:>9} {few:>8.1}x {many:>8.1}x");
}

fn batch(text: &[u8], to: impl Write + Send, options: &Options) {
    let mut rows = RowWriter::new(to, RowFormat::Jsonl, Batch::new());
    let reading = ReadOptions::new().format(Format::ShortCode);
    let chunks = formats::chunks("codes", Cursor::new(text.to_vec()), reading);
    let summary = Batch::new().run(chunks, options, &mut rows).expect("room on the disk");
    assert_eq!(summary.count(RowStatus::Invalid), 0);
}

fn main() {
    let Some(named) = inputs::named_rows() else { return };
    let count = |text: &str, options: &Options| {
        klotski::count(&text.parse().expect("a puzzle"), options).expect("no folder");
    };
    let stats = |puzzle: Option<Puzzle>, options: &Options| {
        klotski::measure(&puzzle.expect("a puzzle"), options).expect("no folder");
    };
    let census = |options: &Options| {
        let sets = PieceSets::standard(4, 6, None, Default::default()).expect("a board");
        sets.census(Default::default(), options).expect("room");
    };
    let codes = inputs::random_codes(1_000_000);
    let file = || tempfile::tempfile().expect("a scratch file");
    let rows: [(&str, Job); _] = [
        ("census-4x6", &census),
        ("tiles-2x7", &|options| {
            count("AB/CD/EF/GH/IJ/KL/M.\ngoal: AB/CD/EF/GH/IJ/KL/M.", options)
        }),
        ("thousand", &|options| batch(&codes[..6000], file(), options)),
        ("million", &|options| batch(&codes, file(), options)),
        ("no-file", &|options| batch(&codes, sink(), options)),
        ("stats", &|options| stats(Puzzle::bundled("euler-766"), options)),
        ("stats-4x7", &|options| stats("ABBC/ABBC/DEEF/DGHF/IJJK/ILMK/N...".parse().ok(), options)),
    ];
    println!("row         plain run   recorded     tasks  16 cores  64 cores");
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|row| row == name);
    rows.into_iter().filter(|row| is_wanted(row.0)).for_each(|(name, work)| simulate(name, work));
    for path in named.iter().filter(|name| rows.iter().all(|row| row.0 != *name)) {
        let text = std::fs::read_to_string(path).expect("a row or the path of a puzzle");
        simulate("file", &|options| count(&text, &options.clone().max_states(FILE_STATES)));
    }
}
