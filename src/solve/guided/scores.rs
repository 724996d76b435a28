//! What a beam prefers within one stage: layouts that are unlike those it has kept, and that leave
//! the goal piece's way clear. A lower score is better.

use std::sync::OnceLock;

use super::stages::{Feature, Stage, Stages};

/// Scores are integers, in these parts of 1, so that no sum depends on its order.
const UNIT: f32 = 256.0;

/// One way to weigh layouts. None is best for every puzzle. The unit of cost is that of *rarity*: a
/// piece costs a power of its area, times the logarithm of how often its kind has been seen at its corner.
#[derive(Clone, Copy, Debug)]
pub struct Scoring {
    /// A stage gets `e` to this power times the share of a stage with one more step left.
    pub goal_bias: f64,
    /// Its share falls by this power of the levels' worth that it has had.
    pub stage_decay: f64,
    /// The power of the area in rarity. A high one spends the width on where the large pieces stand.
    pub area_exponent: f32,
    /// What a covered cell costs if the goal piece's next step would enter it.
    pub obstruction: f32,
    /// The factor by which that falls for each further step.
    pub decay: f32,
    /// The share of it that any cell costs for each step nearer those cells, which draws the empty
    /// cells towards them.
    pub pull: f32,
    /// All that is multiplied by this power of the area of the piece that covers the cell.
    pub bulk: f32,
}

/// For each feature, within one stage.
struct StageScores {
    weights: Vec<i32>,
    obstruction: Vec<f32>,
    seen: Vec<u32>,
}

/// What one stage's row of scores takes for each feature.
pub const ROW_BYTES: usize = 12;

/// The weight of each feature in each stage.
pub struct Scores<'a> {
    stages: &'a Stages,
    scoring: Scoring,
    /// For each kind: its area, and the weight of its rarity.
    areas: Vec<f32>,
    weights: Vec<f32>,
    /// Most stages are never reached.
    rows: Vec<OnceLock<StageScores>>,
}

/// How often one worker saw each feature in each stage, since it was last asked.
#[derive(Default)]
pub struct Sightings {
    rows: Vec<Vec<u32>>,
    /// The counts that are not zero.
    touched: Vec<(u16, Feature)>,
}

impl Sightings {
    #[inline]
    pub fn add(&mut self, stages: &Stages, stage: Stage, features: impl Iterator<Item = Feature>) {
        if self.rows.len() <= stage {
            self.rows.resize(stage + 1, Vec::new());
        }
        let row = &mut self.rows[stage];
        if row.is_empty() {
            row.resize(stages.terms.len(), 0);
        }
        for feature in features {
            let count = &mut row[usize::from(feature)];
            if *count == 0 {
                self.touched.push((stage as u16, feature));
            }
            *count += 1;
        }
    }
}

impl<'a> Scores<'a> {
    pub fn new(stages: &'a Stages, areas: impl Iterator<Item = usize>, scoring: Scoring) -> Self {
        let areas: Vec<_> = areas.map(|area| area as f32).collect();
        let weights = areas.iter().map(|area| area.powf(scoring.area_exponent)).collect();
        Self {
            stages,
            scoring,
            areas,
            weights,
            rows: stages.left.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    #[inline]
    pub fn weights(&self, stage: Stage) -> &[i32] {
        &self.rows[stage].get_or_init(|| self.unseen_row(stage)).weights
    }

    fn unseen_row(&self, stage: Stage) -> StageScores {
        let way = self.stages.way_ahead(stage, self.scoring.decay, self.scoring.pull);
        let obstruction = self.stages.pieces.iter().map(|&(kind, corner)| {
            let cells = self.stages.kinds[kind].cells(corner).iter();
            self.areas[kind].powf(self.scoring.bulk)
                * self.scoring.obstruction
                * cells.map(|cell| way[cell.index()]).sum::<f32>()
        });
        let obstruction: Vec<f32> = obstruction.collect();
        let weights = obstruction.iter().map(|cost| (cost * UNIT) as i32).collect();
        StageScores { weights, seen: vec![0; obstruction.len()], obstruction }
    }

    /// Makes what a worker saw less attractive, and leaves it with no sightings.
    pub fn learn(&mut self, sightings: &mut Sightings) {
        for (stage, feature) in sightings.touched.drain(..) {
            let (stage, feature) = (usize::from(stage), usize::from(feature));
            let row = self.rows[stage].get_mut().expect("the layout was scored");
            let count = std::mem::take(&mut sightings.rows[stage][feature]);
            row.seen[feature] = row.seen[feature].saturating_add(count);
            let weight = self.weights[self.stages.pieces[feature].0];
            let cost = row.obstruction[feature] + weight * (row.seen[feature] as f32).ln_1p();
            row.weights[feature] = (cost * UNIT) as i32;
        }
    }
}
