//! Shares a beam's width among the stages, and finds where to cut each from a sample.

use super::judge::Rank;
use super::scores::Scoring;
use super::stages::Stage;

/// No stage's share is less than this, so that sums of shares keep their precision.
const LEAST_SHARE: f64 = 1e-9;

pub struct Quotas<'a> {
    scoring: Scoring,
    /// For each stage: the steps that are left, the levels' worth of width that it has had, and the
    /// ranks in this level's sample.
    left: &'a [u32],
    had: Vec<f64>,
    ranks: Vec<Vec<Rank>>,
}

impl<'a> Quotas<'a> {
    pub fn new(left: &'a [u32], scoring: Scoring) -> Self {
        Self { scoring, left, had: vec![0.0; left.len()], ranks: vec![Vec::new(); left.len()] }
    }

    /// The fewest steps that any stage has left which has had some of the width.
    pub fn nearest(&self) -> u32 {
        let reached = self.left.iter().zip(&self.had).filter(|(_, had)| **had > 0.0);
        reached.map(|(&left, _)| left).min().unwrap_or(u32::MAX)
    }

    pub fn add(&mut self, sample: impl Iterator<Item = (Stage, Rank)>) {
        sample.for_each(|(stage, rank)| self.ranks[stage].push(rank));
    }

    /// For each stage, the greatest rank that passes, if `room` of the sample are to. The sample is
    /// used up.
    pub fn cuts(&mut self, room: f64) -> Vec<Rank> {
        let Self { scoring, left, had, ranks } = self;
        let mut present: Vec<Stage> = (0..left.len()).filter(|&at| !ranks[at].is_empty()).collect();
        let nearest = present.iter().map(|&stage| left[stage]).min().unwrap_or(u32::MAX);
        let share = |(left, had): (&u32, &f64)| {
            let behind = f64::from(left.saturating_sub(nearest));
            ((-scoring.goal_bias * behind).exp() / (1.0 + had).powf(scoring.stage_decay))
                .max(LEAST_SHARE)
        };
        let shares: Vec<_> = left.iter().zip(&*had).map(share).collect();
        let (mut spare, mut total) =
            (room, present.iter().map(|&stage| shares[stage]).sum::<f64>());
        // A stage that the sample missed is small, and is kept whole unless it lags far behind.
        let unsampled = |share: &f64| if room * share >= total { Rank::MAX } else { Rank::MIN };
        let mut cuts: Vec<_> = shares.iter().map(unsampled).collect();
        // Those that want least for their share go first, and leave the rest to the others.
        let demand = |stage: Stage| ranks[stage].len() as f64 / shares[stage];
        present.sort_by(|&a, &b| demand(a).total_cmp(&demand(b)));
        for stage in present {
            let (ranks, quota) =
                (&mut ranks[stage], spare * (shares[stage] / total).clamp(0.0, 1.0));
            let kept = (quota.round() as usize).min(ranks.len());
            cuts[stage] = match kept {
                0 => Rank::MIN,
                _ if kept == ranks.len() => Rank::MAX,
                _ => *ranks.select_nth_unstable(kept - 1).1,
            };
            had[stage] += kept as f64 / room;
            (spare, total) = ((spare - kept as f64).max(0.0), total - shares[stage]);
            ranks.clear();
        }
        cuts
    }
}
