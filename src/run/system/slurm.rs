//! The memory that Slurm has granted, which it need not enforce with a cgroup.

use std::iter::repeat_n;

use crate::run::memory::MIB;

/// This task's share of the job's memory on this node.
pub fn grant(variable: impl Fn(&str) -> Option<String>) -> Option<usize> {
    let number = |name| variable(name)?.parse::<usize>().ok();
    // A grant of 0 means the whole node.
    let positive = |name| number(name).filter(|&number| number > 0);
    let cores = || positive("SLURM_CPUS_ON_NODE").or_else(|| positive("SLURM_CPUS_PER_TASK"));
    let by_core =
        positive("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cores().unwrap_or(1)));
    // A job has one of these, and may inherit the other from the job that submitted it. Nothing
    // tells which is its own.
    let on_node = [by_core, positive("SLURM_MEM_PER_NODE")].into_iter().flatten().min()?;
    let by_node = variable("SLURM_STEP_TASKS_PER_NODE").unwrap_or_default();
    let own = number("SLURM_NODEID").and_then(|node| counts(&by_node).nth(node));
    let tasks = own.or_else(|| counts(&by_node).max()).unwrap_or(1);
    Some(on_node.saturating_mul(MIB) / tasks.max(1))
}

/// The items of a list such as `2(x3),1`, which stands for 2, 2, 2 and 1.
fn counts(list: &str) -> impl Iterator<Item = usize> {
    let run = |item: &str| {
        let (count, times) = item.trim_end_matches(')').split_once("(x").unwrap_or((item, "1"));
        Some(repeat_n(count.parse::<usize>().ok()?, times.parse().ok()?))
    };
    list.split(',').map_while(run).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_grants_memory_by_node_or_by_core() {
        for (variables, mebibytes) in [
            ("", None),
            ("MEM_PER_NODE=0", None),
            ("MEM_PER_NODE=4096 CPUS_ON_NODE=8", Some(4096)),
            ("MEM_PER_NODE=4096 STEP_TASKS_PER_NODE=4(x2),3", Some(1024)),
            ("MEM_PER_NODE=4096 STEP_TASKS_PER_NODE=1(x2),8,2 NODEID=1", Some(4096)),
            ("MEM_PER_NODE=4096 STEP_TASKS_PER_NODE=1(x2),8,2 NODEID=3", Some(2048)),
            ("MEM_PER_NODE=4096 STEP_TASKS_PER_NODE=1(x2),8,2", Some(512)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=8", Some(4000)),
            ("MEM_PER_CPU=500 CPUS_PER_TASK=2", Some(1000)),
            ("MEM_PER_CPU=500", Some(500)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=2 MEM_PER_NODE=64000", Some(1000)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=2 MEM_PER_NODE=800", Some(800)),
        ] {
            let variable = |name: &str| {
                let mut all = variables.split(' ').filter_map(|pair| pair.split_once('='));
                all.find(|(key, _)| name == format!("SLURM_{key}")).map(|(_, value)| value.into())
            };
            assert_eq!(grant(variable), mebibytes.map(|count| count * MIB), "{variables}");
        }
    }
}
