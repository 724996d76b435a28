//! Runs the binary in a scratch folder, as a user would.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const COMMANDS: &str = "solve explore hint verify batch census generate merge maze convert render list completions man";

pub struct Shell(tempfile::TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    /// As a shell gives it after SIGINT, and nothing if another signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.write("traditional.txt", include_str!("../../data/traditional.txt"));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let name =
            |entry: std::io::Result<std::fs::DirEntry>| entry.unwrap().file_name().into_string();
        let mut names: Vec<_> =
            std::fs::read_dir(self.path(folder)).unwrap().flat_map(name).collect();
        names.sort();
        names
    }

    /// The arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_klotski"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("SLURM_PROCID");
        command.env_remove("COLUMNS").env_remove("KLOTSKI_SECRET");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Ran {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        finish(child)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    /// The result of a run that must finish.
    pub fn json(&self, arguments: &str) -> Value {
        let ran = self.run(&format!("{arguments} --format json"));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        ran.json()
    }

    /// Waits until a file holds some text.
    #[track_caller]
    pub fn wait_for(&self, name: &str, text: &str) {
        wait_until(|| std::fs::read_to_string(self.path(name)).is_ok_and(|all| all.contains(text)));
    }
}

#[track_caller]
pub fn wait_until(is_done: impl FnMut() -> bool) {
    wait_at_most(60, is_done);
}

#[track_caller]
pub fn wait_at_most(seconds: u64, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(seconds), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Runs a command that a test has set up in its own way.
pub fn complete(command: &mut Command) -> Ran {
    finish(command.spawn().unwrap())
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code();
    #[cfg(unix)]
    let status = match std::os::unix::process::ExitStatusExt::signal(&output.status) {
        Some(libc::SIGINT) => Some(130),
        _ => status,
    };
    let ran = Ran { status, out: text(output.stdout), err: text(output.stderr) };
    assert!(!ran.err.contains("panicked"), "{}", ran.err);
    ran
}

/// Runs a child to its end without keeping its output, and gives its peak resident size in KiB.
#[cfg(target_os = "linux")]
pub fn peak_memory(mut child: Child) -> (Ran, u64) {
    let mut out = child.stdout.take().unwrap();
    std::thread::spawn(move || std::io::copy(&mut out, &mut std::io::sink()));
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let state = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let latest = state.split_once("VmHWM:").and_then(|(_, rest)| rest.split_once("kB"));
        peak = latest.map_or(peak, |(kib, _)| kib.trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(peak > 0, "it ended before it was measured");
    (finish(child), peak)
}

pub fn signal(child: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
}

impl Ran {
    /// Without `run`, which differs every time.
    pub fn json(&self) -> Value {
        let mut value: Value =
            serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"));
        value.as_object_mut().map(|fields| fields.remove("run"));
        value
    }

    /// It ended with status 0, and said this on standard error.
    #[track_caller]
    pub fn succeeds(&self, message: &str) {
        self.refuses(0, message);
    }

    #[track_caller]
    pub fn refuses(&self, status: i32, cause: &str) {
        assert!(self.status == Some(status) && self.err.contains(cause), "{self:?}");
    }
}
