//! The choice of piece sets, for `census` and `generate`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use indicatif::HumanBytes;
use klotski::census::{CensusError, Counts, Filter, Game, PieceSets};

use crate::args::{ReadArgs, set};
use crate::ending::Failure;
use crate::input::{self, Goal};
use crate::{memory, messages, units};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Pieces {
    /// One 2x2, dominoes, squares and two or more empty cells
    Standard,
    /// Any shapes; one piece goes from the top left corner to the bottom right
    Polyominoes,
    /// Rush Hour: the red car must reach the right edge
    Cars,
}

/// What the options name.
pub enum Subject {
    Sets(Box<PieceSets>),
    Game(Game),
}

/// Which piece sets to cover.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Piece sets")]
pub struct SetArgs {
    /// Every arrangement of this puzzle's own pieces, on its own board
    #[arg(required_unless_present = "board", conflicts_with_all = ["board", "pieces", "piece_count", "goal", "empty", "tall", "wide", "small"])]
    pub puzzle: Option<PathBuf>,
    /// Every set of --pieces on this board
    #[arg(long, value_name = "WxH", value_parser = units::board)]
    board: Option<(u16, u16)>,
    /// The pieces on --board
    #[arg(long, value_name = "KIND", value_enum, ignore_case = true, default_value = "standard")]
    pieces: Pieces,
    /// Where the 2x2's top left cell must go, from 0 [default: the bottom centre]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = units::coordinates)]
    goal: Option<(usize, usize)>,
    /// Only sets with this many empty cells: 2, a range 2..4 with both ends, or a list 2,5
    #[arg(long, value_name = "COUNTS")]
    empty: Option<Counts>,
    /// Only sets with this many pieces in all
    #[arg(long, value_name = "COUNTS")]
    piece_count: Option<Counts>,
    /// Only sets with this many tall dominoes
    #[arg(long, value_name = "COUNTS")]
    tall: Option<Counts>,
    /// Only sets with this many wide dominoes
    #[arg(long, value_name = "COUNTS")]
    wide: Option<Counts>,
    /// Only sets with this many squares
    #[arg(long, value_name = "COUNTS")]
    small: Option<Counts>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl SetArgs {
    pub fn subject(&self, goal: Goal) -> Result<Subject, Failure> {
        let (width, height) = self.board.unwrap_or_default();
        let game = match self.pieces {
            Pieces::Standard => {
                return self.sets(goal, self.goal).map(|sets| Subject::Sets(sets.into()));
            }
            Pieces::Polyominoes => Game::polyominoes(width, height),
            Pieces::Cars => Game::cars(width, height),
        };
        let given =
            [self.goal.is_some(), self.tall.is_some(), self.wide.is_some(), self.small.is_some()];
        if let Some((option, _)) =
            ["goal", "tall", "wide", "small"].into_iter().zip(given).find(|it| it.1)
        {
            return Err(Failure::Message(format!(
                "--{option} is only for the standard pieces; --piece-count and --empty narrow a whole game"
            )));
        }
        let game = game.map_err(|error| self.failure(error))?;
        let game = set(game, self.piece_count.clone(), Game::piece_count);
        Ok(Subject::Game(set(game, self.empty.clone(), Game::empty)))
    }

    /// The sets of a count, for which any corner will do as the goal.
    pub fn for_counting(&self) -> Result<PieceSets, Failure> {
        if self.pieces != Pieces::Standard {
            return Err(Failure::Message(
                "--count-only is only for the standard pieces, or a puzzle's".into(),
            ));
        }
        self.sets(Goal::Optional, Some((0, 0)))
    }

    fn sets(&self, goal: Goal, corner: Option<(usize, usize)>) -> Result<PieceSets, Failure> {
        let Some((width, height)) = self.board else {
            let argument = self.puzzle.as_ref().expect("clap requires one of the two");
            let (place, puzzle) = input::puzzle(argument, self.read.options(), goal)?;
            messages::notes(place, puzzle.notes());
            return Ok(PieceSets::of(&puzzle));
        };
        let mut filter = Filter::default();
        [filter.tall, filter.wide, filter.small, filter.empty, filter.piece_count] =
            [&self.tall, &self.wide, &self.small, &self.empty, &self.piece_count].map(Clone::clone);
        PieceSets::standard(width, height, corner, filter).map_err(|error| self.failure(error))
    }

    /// The library's refusal, with the options that would get round it.
    pub fn failure(&self, error: CensusError) -> Failure {
        let (width, height) = self.board.unwrap_or_default();
        let (bottom, right) = (height.saturating_sub(2), width.saturating_sub(2));
        let narrow = |empty: Option<usize>| match (self.board, empty) {
            (None, _) => "choose a puzzle with fewer pieces or empty cells".into(),
            (_, Some(2)) => "narrow it with --empty 2".into(),
            (_, Some(empty @ 3..)) => format!("narrow it with --empty 2..{empty}"),
            _ => "narrow it with --empty, --tall, --wide and --small".into(),
        };
        let could_help = error.more_memory_could_help();
        let advice = |needed: u64, empty| match could_help && memory::can_be_raised_to(needed) {
            true => format!("raise --memory, or {}", narrow(empty)),
            false => narrow(empty),
        };
        match error {
            CensusError::Search(error) => error.into(),
            CensusError::GoalOffBoard => Failure::Message(format!(
                "--goal puts the 2x2 off the board; it runs from 0,0 to {bottom},{right}"
            )),
            CensusError::NoCentre => Failure::Message(format!(
                "{error}; give --goal ROW,COLUMN, such as --goal {bottom},{}",
                right / 2
            )),
            CensusError::OverlappingRanges => {
                Failure::Message("with --each, the items of --distance must not overlap".into())
            }
            CensusError::OpenRamp => {
                Failure::Message(format!("{error}; give --ramp a range such as --distance 5..30"))
            }
            CensusError::GameTooLarge => Failure::TooLarge(format!(
                "{error}; `klotski generate --hardest` searches larger boards"
            )),
            CensusError::Uncountable { .. } => {
                Failure::TooLarge(format!("{error}; {}", advice(0, None)))
            }
            CensusError::TooLarge { bytes, needed, allowed, fitting_empty, .. } => {
                Failure::TooLarge(format!(
                    "{error}, and needs about {} where {} is allowed; {}",
                    size(needed),
                    HumanBytes(allowed as u64),
                    advice(bytes, fitting_empty),
                ))
            }
            _ => Failure::Message(error.to_string()),
        }
    }
}

/// `HumanBytes` ends at 16 EiB, which a census of 7x7 is well past.
fn size(bytes: f64) -> String {
    match bytes / 2f64.powi(60) {
        exbibytes @ 16.0.. => format!("{exbibytes:.0} EiB"),
        _ => HumanBytes(bytes as u64).to_string(),
    }
}
