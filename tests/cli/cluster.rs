//! Real processes, on the loopback address only.
#![cfg(all(feature = "cluster", unix))]

use std::net::TcpListener;
use std::process::Child;
use std::sync::atomic::{AtomicU16, Ordering};

use crate::shell::{Ran, Shell, finish, signal};

/// A shell with a hosts file. Its ports lie below those that the system hands to connections.
fn shell_for(processes: usize) -> Shell {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let ports = std::iter::repeat_with(|| {
        20_000 + (std::process::id() % 120) as u16 * 100 + NEXT.fetch_add(1, Ordering::Relaxed)
    });
    let free = ports
        .map(|port| format!("127.0.0.1:{port}"))
        .filter(|address| TcpListener::bind(address).is_ok());
    let shell = Shell::new();
    shell.write("hosts", free.take(processes).collect::<Vec<_>>().join("\n"));
    shell
}

fn start(shell: &Shell, command: &str, processes: usize) -> Vec<Child> {
    (0..processes)
        .map(|rank| {
            shell.start(&format!("{command} -j {} --hosts hosts --rank {rank}", 1 + rank % 2))
        })
        .collect()
}

fn run(shell: &Shell, command: &str, processes: usize) -> Vec<Ran> {
    start(shell, command, processes).into_iter().map(finish).collect()
}

#[test]
fn rank_0_prints_what_one_process_prints() {
    for processes in [2, 3] {
        let shell = shell_for(processes);
        shell.write("tiles.txt", ".721\n4365\ngoal:\n1234\n567.");
        let commands = [
            "explore classic --stats",
            "solve pennant -m steps",
            "solve tiles.txt",
            "solve no-way-out",
            "solve classic --max-states 900",
            "explore tiles-2x5 --count-only --memory 40M",
        ];
        for command in commands {
            let (alone, together) = (shell.run(command), run(&shell, command, processes));
            assert_eq!(together[0], alone, "{command}");
            assert!(
                together[1..].iter().all(|ran| ran.out.is_empty() && ran.status == alone.status)
            );
        }
    }
}

#[test]
fn slurm_gives_the_rank() {
    let shell = shell_for(2);
    let ranks = ["0", "1"].map(|rank| {
        shell.command("solve classic --hosts hosts").env("SLURM_PROCID", rank).spawn().unwrap()
    });
    assert_eq!(ranks.map(|child| finish(child).out.contains("81 moves")), [true, false]);
    shell.run("solve classic --hosts hosts").refuses(2, "--rank");
}

#[test]
fn processes_that_disagree_refuse_to_start() {
    for (other, cause) in
        [("solve pennant", "its puzzle is"), ("solve classic -m steps", "its metric is")]
    {
        let shell = shell_for(3);
        let mut children = start(&shell, "solve classic", 2);
        children.push(shell.start(&format!("{other} --hosts hosts --rank 2")));
        children.into_iter().for_each(|child| finish(child).refuses(2, cause));
    }
}

#[test]
fn a_process_that_never_appears_is_named() {
    let shell = shell_for(3);
    run(&shell, "solve classic --peer-timeout 1s", 2)
        .iter()
        .for_each(|ran| ran.refuses(2, "rank 2 (127.0.0.1:"));
}

#[test]
fn a_timeout_while_waiting_gives_the_usual_record() {
    let ran = run(&shell_for(2), "solve classic --timeout 0.2s -f json", 1).remove(0);
    assert!(ran.status == Some(3) && ran.json()["limit"] == "time", "{ran:?}");
}

#[test]
fn a_lost_or_silent_peer_ends_the_others() {
    for name in ["KILL", "STOP"] {
        let shell = shell_for(3);
        let mut children =
            start(&shell, "explore tiles-3x4 --count-only --work-dir work --peer-timeout 3s", 3);
        shell.wait_for("work/rank-1/klotski.manifest", "job");
        let mut victim = children.remove(1);
        signal(&victim, name);
        children.into_iter().for_each(|child| finish(child).refuses(2, "lost contact with rank 1"));
        victim.kill().and_then(|()| victim.wait()).unwrap();
    }
}

#[test]
fn a_restart_resumes_from_the_last_checkpoint_that_all_reached() {
    let shell = shell_for(2);
    let command = "explore classic --work-dir work";
    assert_eq!(run(&shell, &format!("{command} --max-states 5000"), 2)[0].status, Some(3));
    // As if rank 1 had died just before the second checkpoint.
    let behind = shell.read("work/rank-1/klotski.manifest");
    assert_eq!(run(&shell, &format!("{command} --max-states 22000"), 2)[0].status, Some(3));
    shell.write("work/rank-1/klotski.manifest", behind);
    let stopped = run(&shell, &format!("{command} --max-states 0 -f json"), 2);
    assert!((5000..22_000).contains(&stopped[0].json()["states"].as_u64().unwrap()));
    assert_eq!(run(&shell, command, 2)[0], shell.run("explore classic"));
}

#[test]
fn a_signal_ends_the_wait_for_a_frozen_peer() {
    let shell = shell_for(3);
    let command = "explore tiles-3x4 --count-only --work-dir work --peer-timeout 1h";
    let mut children = start(&shell, command, 3);
    shell.wait_for("work/rank-1/klotski.manifest", "job");
    let mut frozen = children.remove(1);
    signal(&frozen, "STOP");
    std::thread::sleep(std::time::Duration::from_millis(300));
    signal(&children[0], "INT");
    children.into_iter().for_each(|child| finish(child).refuses(130, "interrupted"));
    frozen.kill().and_then(|()| frozen.wait()).unwrap();
}

#[test]
fn a_name_that_resolves_to_loopback_is_warned_of() {
    let shell = shell_for(1);
    assert!(!run(&shell, "solve classic", 1)[0].err.contains("loopback"));
    // The system's resolver reads this short form without asking any server.
    shell.write("hosts", shell.read("hosts").replace("127.0.0.1", "127.1"));
    run(&shell, "solve classic", 1)[0].refuses(0, "listens on 127.0.0.1, a loopback address");
}

#[test]
#[cfg(target_os = "linux")]
fn the_links_count_against_the_ceiling() {
    let command = "explore ABCDEF../GH....../......../......../II.JJJ.K/LLLL...K --memory 48M";
    let measure = |child| std::thread::spawn(|| crate::shell::peak_memory(child));
    let shell = shell_for(8);
    let watchers: Vec<_> = start(&shell, command, 8).into_iter().map(measure).collect();
    for watcher in watchers {
        let (ran, peak_kib) = watcher.join().unwrap();
        assert!(ran.status == Some(3) && peak_kib < 52 << 10, "{peak_kib} KiB: {ran:?}");
    }
}
