//! Another layout as a puzzle's goal.

use super::{Aim, Draft, Floor, NoteKind, Puzzle, Reading, drawing};
use crate::common::error::Error;

impl Puzzle {
    /// The puzzle of getting from this start to that of `layout`, with no par. Pieces of one shape are
    /// interchangeable. But if the goal names every piece and some are alike, as with numbered tiles,
    /// each must go where `layout` has its label.
    ///
    /// ```
    /// let (from, to) = ("AB..".parse::<klotski::Puzzle>()?, ".X.Y".parse()?);
    /// let there = klotski::solve(&from.to_layout(&to)?, &klotski::Options::new())?;
    /// assert_eq!(there.optimal(), Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Target`] if `layout` has another board or other pieces.
    pub fn to_layout(&self, layout: &Self) -> Result<Self, Error> {
        let refuse = |cause: &str| Error::Target(cause.into());
        let walls = |it: &Self| Vec::from_iter(it.family.floor.iter().map(|&it| it == Floor::Wall));
        if (self.family.size, walls(self)) != (layout.family.size, walls(layout)) {
            return Err(refuse("its board has another size or other walls"));
        }
        let shapes = |it: &Self| {
            let mut shapes = Vec::from_iter(it.family.pieces().map(|kind| kind.shape.clone()));
            shapes.sort_unstable();
            shapes
        };
        if shapes(self) != shapes(layout) {
            return Err(refuse("its pieces have other shapes, or there are not as many"));
        }
        let named = self.goal_pieces().len();
        let has_gates = self.family.floor.contains(&Floor::Gate);
        let needs_marks = has_gates || shapes(self).windows(2).any(|pair| pair[0] == pair[1]);
        let aim = if named == self.marks.len() && needs_marks { Aim::Goal } else { Aim::Target };
        if aim == Aim::Target && named > 0 && has_gates {
            return Err(refuse("a gate tells pieces of one shape apart, so draw it under `goal:`"));
        }
        let own = |mark: char| {
            let labelled = self.marks.iter().find(|&&own| self.label(own) == layout.label(mark));
            let cause = format!("the puzzle has no piece {}", layout.label(mark));
            let known = labelled.copied().or(Some(mark).filter(|mark| self.marks.contains(mark)));
            if aim == Aim::Goal { known.ok_or_else(|| refuse(&cause)) } else { Ok(mark) }
        };
        let marks: Vec<_> = layout.marks.iter().copied().map(own).collect::<Result<_, _>>()?;
        let goal = Some((aim, drawing(&layout.family.draw(&marks, &layout.start.0))));
        let draft = Draft {
            name: self.name.clone(),
            par: None,
            rules: self.rules,
            board: drawing(&self.board()),
            goal,
        };
        let mut puzzle = draft.check().map_err(|flaw| refuse(&flaw.cause))?;
        puzzle.family.floor.clone_from(&self.family.floor);
        // A note about the old goal holds no longer.
        let notes = self.notes().iter().filter(|note| note.kind != NoteKind::GoalAssumed);
        puzzle.reading = Reading { notes: notes.cloned().collect(), legend: self.legend().into() };
        Ok(puzzle)
    }
}
