//! Real processes, on the loopback address only.
#![cfg(all(feature = "cluster", unix))]

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::{Value, json};

use crate::shell::{Ran, Shell, complete, finish, signal, wait_until};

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
fn a_name_that_resolves_to_loopback_serves_on_one_machine() {
    let shell = shell_for(2);
    // The system's resolver reads this short form without asking any server.
    shell.write("hosts", shell.read("hosts").replacen("127.0.0.1", "127.1", 1));
    assert_eq!(run(&shell, "solve pennant", 2)[0], shell.run("solve pennant"));
}

#[test]
fn only_those_with_the_secret_join() {
    let shell = shell_for(2);
    shell.write("secret", "open sesame\n");
    let first = shell.start("solve pennant --hosts hosts --rank 0 --secret-file secret");
    let second = |secret| {
        let mut command = shell.command("solve pennant --hosts hosts --rank 1");
        complete(command.env("KLOTSKI_SECRET", secret))
    };
    for wrong in ["", "open barley"] {
        second(wrong).refuses(2, "does not have this process's secret");
    }
    second("open sesame").succeeds("");
    assert!(finish(first).out.contains("59 moves"));

    shell
        .run("solve pennant --hosts hosts --rank 0 --secret-file secret -o secret")
        .refuses(2, "an input");
    shell.write("secret", "\n");
    shell.run("solve pennant --hosts hosts --rank 0 --secret-file secret").refuses(2, "no secret");
}

#[test]
fn a_caller_without_the_secret_learns_nothing() {
    let shell = shell_for(2);
    shell.write("secret", "open sesame");
    let first =
        shell.start("solve pennant --hosts hosts --rank 0 --secret-file secret --peer-timeout 2s");
    let hosts = shell.read("hosts");
    let mut stream = None;
    wait_until(|| {
        stream = TcpStream::connect(hosts.lines().next().unwrap()).ok();
        stream.is_some()
    });
    let mut stream = stream.unwrap();
    let zeros = [0; 32];
    write!(stream, "{}{}", json!({"klotski_rank": 1, "challenge": zeros}), json!(zeros)).unwrap();
    let heard = serde_json::Deserializer::from_reader(stream).into_iter::<Value>();
    let heard: Vec<_> = heard.map(Result::unwrap).collect();
    assert_eq!(heard, [json!({"klotski_rank": 0, "challenge": heard[0]["challenge"]}), json!([])]);
    finish(first).refuses(2, "one that called as rank 1 did not have this process's secret");
}

#[test]
fn every_process_keeps_to_the_lowest_ceiling() {
    let shell = shell_for(2);
    let roomy = "ABCDEF../GH....../......../......../II.JJJ.K/LLLL...K";
    let ranks = [(0, "2G"), (1, "24M")].map(|(rank, memory)| {
        shell
            .start(&format!("explore {roomy} --json --hosts hosts --rank {rank} --memory {memory}"))
    });
    let [first, _] = ranks.map(finish);
    let record: Value = serde_json::from_str(&first.out).unwrap();
    assert!(record["limit"] == "memory" && record["run"]["memory"].as_u64() < Some(24 << 20));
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
