//! A breadth-first search on sets of cells, with its own reading of the rules.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::puzzle::{Aim, Draft, Drawing, Metric, Move, drawing};

pub type Cells = Vec<(i32, i32)>;
/// Each piece's name, if the goal names it, and its cells.
pub type State = BTreeSet<(Option<char>, Cells)>;

const WAYS: [(char, (i32, i32)); 4] =
    [('U', (-1, 0)), ('D', (1, 0)), ('L', (0, -1)), ('R', (0, 1))];

pub fn mirrored(rows: &Drawing) -> Drawing {
    rows.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

pub fn figures(rows: &Drawing) -> BTreeMap<char, Cells> {
    let mut found = BTreeMap::<char, Cells>::new();
    for (row, marks) in (0..).zip(rows) {
        for (column, &mark) in (0..).zip(marks).filter(|(_, mark)| !".#-".contains(**mark)) {
            found.entry(mark).or_default().push((row, column));
        }
    }
    found
}

pub fn shifted(cells: &Cells, (down, right): (i32, i32)) -> Cells {
    cells.iter().map(|&(row, column)| (row + down, column + right)).collect()
}

/// The rules of a draft whose goal, if it has one, is drawn.
pub struct Slow<'a> {
    pub draft: &'a Draft,
    pub metric: Metric,
    wanted: State,
}

/// Nodes in order of distance from the seeds.
pub struct Graph {
    pub states: Vec<State>,
    pub distances: Vec<usize>,
    pub neighbours: Vec<Vec<usize>>,
}

impl<'a> Slow<'a> {
    pub fn new(draft: &'a Draft, metric: Metric) -> Self {
        let named = |aim: Aim, (mark, cells)| ((aim == Aim::Goal).then_some(mark), cells);
        let wanted = draft.goal.iter().flat_map(|(aim, rows)| {
            figures(rows).into_iter().map(move |figure| named(*aim, figure))
        });
        Self { draft, metric, wanted: wanted.collect() }
    }

    fn name(&self, mark: char) -> Option<char> {
        self.wanted.iter().find_map(|(name, _)| name.filter(|&name| name == mark))
    }

    fn state_of(&self, pieces: BTreeMap<char, Cells>) -> State {
        pieces.into_iter().map(|(mark, cells)| (self.name(mark), cells)).collect()
    }

    pub fn start(&self) -> State {
        self.state_of(figures(&self.draft.board))
    }

    pub fn read(&self, rows: &[String]) -> State {
        self.state_of(figures(&drawing(rows)))
    }

    pub fn is_goal(&self, state: &State) -> bool {
        !self.wanted.is_empty() && self.wanted.is_subset(state)
    }

    pub fn fits(&self, others: &State, name: Option<char>, cells: &Cells) -> bool {
        cells.iter().all(|&(row, column)| {
            let floor =
                self.draft.board.get(row as usize).and_then(|marks| marks.get(column as usize));
            floor.is_some_and(|&floor| floor != '#' && (floor != '-' || name.is_some()))
                && others.iter().all(|(_, other)| !other.contains(&(row, column)))
        })
    }

    fn step(
        &self,
        others: &State,
        name: Option<char>,
        cells: &Cells,
        way: (i32, i32),
    ) -> Option<Cells> {
        let across = |cell: &(i32, i32)| if way.0 == 0 { cell.1 } else { cell.0 };
        let is_off_axis =
            cells.len() > 1 && cells.iter().all(|cell| across(cell) == across(&cells[0]));
        Some(shifted(cells, way))
            .filter(|next| !(self.draft.rules.axis && is_off_axis) && self.fits(others, name, next))
    }

    pub fn neighbours(&self, state: &State) -> Vec<State> {
        let mut all = Vec::new();
        for piece @ (name, cells) in state {
            let mut others = state.clone();
            others.remove(piece);
            // Each place reached, with the way by which it was entered.
            let (mut reached, mut next) = (vec![(cells.clone(), None)], 0);
            while let Some((at, came)) = reached.get(next).cloned() {
                next += 1;
                for (_, way) in WAYS {
                    let may = came.is_none()
                        || self.metric == Metric::Moves
                        || self.metric == Metric::Slides && came == Some(way);
                    let to = self
                        .step(&others, *name, &at, way)
                        .filter(|to| may && reached.iter().all(|(seen, _)| seen != to));
                    reached.extend(to.map(|to| (to, Some(way))));
                }
            }
            all.extend(
                reached
                    .into_iter()
                    .skip(1)
                    .map(|(to, _)| others.iter().cloned().chain([(*name, to)]).collect()),
            );
        }
        all
    }

    /// Nothing if there are more than `most` states.
    pub fn graph(&self, seeds: Vec<State>, most: usize) -> Option<Graph> {
        let mut ids: HashMap<_, _> = seeds.iter().cloned().zip(0..).collect();
        let mut graph =
            Graph { distances: vec![0; seeds.len()], states: seeds, neighbours: Vec::new() };
        while let Some(state) = graph.states.get(graph.neighbours.len()).cloned() {
            let distance = graph.distances[graph.neighbours.len()] + 1;
            let id = |next: State| {
                *ids.entry(next.clone()).or_insert_with(|| {
                    graph.states.push(next);
                    graph.distances.push(distance);
                    graph.states.len() - 1
                })
            };
            let neighbours = self.neighbours(&state).into_iter().map(id).collect();
            graph.neighbours.push(neighbours);
            if graph.states.len() > most {
                return None;
            }
        }
        Some(graph)
    }

    /// The distance of the nearest goal layout in a graph.
    pub fn optimal(&self, graph: &Graph) -> Option<u32> {
        let goal = graph.states.iter().position(|state| self.is_goal(state))?;
        Some(graph.distances[goal] as u32)
    }

    /// Where some moves lead. It panics unless each is one legal move of the metric.
    pub fn replay(&self, moves: &[Move]) -> State {
        let mut pieces = figures(&self.draft.board);
        for turn in moves {
            let is_straight = turn.path.iter().all(|way| *way == turn.path[0]);
            assert!(
                self.metric == Metric::Moves
                    || is_straight && (self.metric == Metric::Slides || turn.path.len() == 1)
            );
            let mut cells = pieces.remove(&turn.piece).unwrap();
            let others = self.state_of(pieces.clone());
            for direction in &turn.path {
                let (_, way) = WAYS.into_iter().find(|way| way.0 == direction.letter()).unwrap();
                cells =
                    self.step(&others, self.name(turn.piece), &cells, way).expect("a legal step");
            }
            pieces.insert(turn.piece, cells);
        }
        self.state_of(pieces)
    }
}

impl Graph {
    pub fn layers(&self) -> Vec<u64> {
        self.distances.chunk_by(|a, b| a == b).map(|level| level.len() as u64).collect()
    }
}
