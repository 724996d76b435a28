//! Counts that others have published, kept as data. A new regression is a new row.

use klotski::{Metric, Options, Puzzle};
use serde_json::json;

use crate::shell::Shell;

#[derive(serde::Deserialize)]
struct Known {
    puzzle: String,
    metric: Metric,
    states: u64,
    edges: Option<u64>,
    goal_states: Option<u64>,
    optimal: Option<u32>,
    /// The layouts at each distance, with spaces between.
    layers: Option<String>,
}

#[test]
fn graphs_have_their_known_sizes() {
    for known in csv::Reader::from_reader(&include_bytes!("known.csv")[..]).deserialize() {
        let Known { puzzle: name, metric, states, edges, goal_states, optimal, layers } =
            known.unwrap();
        let puzzle = Puzzle::bundled(&name).unwrap_or_else(|| name.parse().unwrap());
        let graph = klotski::count(&puzzle, &Options::new().metric(metric)).unwrap();
        assert_eq!(graph.states(), states, "{name}");
        assert!(edges.is_none() || graph.edges() == edges, "{name}");
        assert!(goal_states.is_none_or(|goals| goals == graph.goal_states()), "{name}");
        assert!(optimal.is_none() || graph.solution().optimal() == optimal, "{name}");
        let counted: Vec<_> = graph.layers().iter().map(u64::to_string).collect();
        assert!(layers.is_none_or(|layers| layers == counted.join(" ")), "{name}: {counted:?}");
    }
}

#[test]
fn every_par_in_the_data_is_the_optimum() {
    let shell = Shell::new();
    shell.write("modern.txt", include_str!("../../data/modern.txt"));
    shell.write("graded.txt", include_str!("../../data/graded.txt"));
    shell.write("hardest.txt", include_str!("../../data/hardest.txt"));
    let rows = shell.json("batch traditional.txt modern.txt graded.txt hardest.txt");
    let with_par: Vec<_> =
        rows.as_array().unwrap().iter().filter(|row| !row["par"].is_null()).collect();
    assert!(with_par.len() > 250 && with_par.iter().all(|row| row["par"] == row["optimal"]));
}

/// `batch` searches forwards with the engine, and shares no search with the census of a whole game.
#[test]
fn the_published_puzzles_of_whole_games_have_their_distances() {
    let mut confirmed = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/games")).unwrap() {
        let (shell, path) = (Shell::new(), entry.unwrap().path());
        shell.write("game.txt", std::fs::read_to_string(&path).unwrap());
        // For cars, moves and slides are the same.
        for row in shell.json("batch game.txt").as_array().unwrap() {
            assert!(row["par"].is_u64() && row["par"] == row["optimal"], "{path:?}: {row}");
            confirmed += 1;
        }
    }
    assert!(confirmed > 80);
}

#[test]
fn the_classic_has_its_known_statistics_and_census() {
    let shell = Shell::new();
    let stats = shell.json("explore classic --stats");
    let measures =
        ["states_on_optimal_paths", "dead_ends", "bridges", "cut_states", "exit_classes"]
            .map(|key| &stats[key]);
    assert_eq!(
        json!([stats["hardest_start"]["distance"], measures]),
        json!([93, [191, 516, 1078, 1393, 15]])
    );
    let census = shell.json("census classic");
    let figures = ["layouts", "components", "solvable"].map(|key| &census[key]);
    assert_eq!(
        json!([census["hardest"][0]["distance"], figures]),
        json!([93, [65_880, 898, 53_954]])
    );
}

#[test]
fn the_4x5_board_has_its_known_census() {
    let census = Shell::new().json("census --board 4x5 --metric steps");
    let figures =
        ["layouts", "components", "largest_component", "solvable"].map(|key| &census[key]);
    assert_eq!(json!(figures), json!([29_334_498, 25_422, 964_656, 28_913_089]));
    assert_eq!(
        (census["sets"].as_array().unwrap().len(), &census["hardest"][0]["distance"]),
        (203, &json!(179))
    );
}

#[test]
fn layouts_are_counted_without_a_search() {
    let shell = Shell::new();
    for subject in ["--board 4x4", "pennant", "AA.#/-BCD/..EE"] {
        let [counted, searched] =
            ["--count-only", ""].map(|how| shell.json(format!("census {subject} {how}").trim()));
        let each = |all: &serde_json::Value| {
            let sets = all["sets"].as_array().unwrap().iter();
            Vec::from_iter(
                sets.map(|set| ["tall", "wide", "small", "layouts"].map(|key| set[key].clone())),
            )
        };
        assert_eq!((&counted["layouts"], each(&counted)), (&searched["layouts"], each(&searched)));
    }
    assert_eq!(shell.json("census --board 5x5 --count-only")["layouts"], 4_984_931_936u64);
    // The 2x2 has 63 places, and then each of the other 124 cells has a square or not.
    let squares = shell.json("census --board 2x64 --tall 0 --wide 0 --count-only");
    let expected = num_bigint::BigUint::from((1u128 << 124) - 125) * 63u8;
    assert_eq!(squares["layouts"], expected.to_string());
}
