//! Chooses how a layout is spelt in bits.
//!
//! A key has one field for each kind of piece, in one of four [`Form`]s. The classic puzzle, from
//! the lowest bit:
//!
//! ```text
//! squares   20 bits  one for each cell that holds a square
//! talls     16 bits  one for each cell where a tall domino starts
//! wide       4 bits  the number of its place, of 15
//! 2x2        4 bits  the number of its place, of 12
//! ```
//!
//! With such fields a move is two XORs. When they would not fit a word, the bitmaps that waste most
//! give way to tighter forms, which take a few more instructions.

use super::crop::Crop;
use crate::puzzle::{Cell, Direction, Family, Floor, Kind, Layout};
use crate::search::Work;

/// How the places of one kind's pieces are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The kind's bitboard of corners, from its first place to its last.
    Bitmap,
    /// The same with a bit for each place alone. Cars keep to their lanes, and so have few.
    Places,
    /// The number of each piece's place, ascending, in so many bits each.
    List(u32),
    /// For 1x1 pieces: one bit for each cell that the other pieces leave free.
    Filler,
}

/// One kind's part of a key.
#[derive(Clone, Debug)]
pub struct Field {
    /// The corners at which the kind can stand, ascending.
    pub places: Vec<Cell>,
    pub form: Form,
    pub shift: u32,
    pub width: u32,
}

/// What to aim for. All use the narrowest key type that the puzzle allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The cheapest moves, with any form and on a [`Crop`] if that helps.
    Fast,
    /// The fewest bits. Work folders store these keys, so this choice is part of their format.
    Tight,
    /// Any 1x1 pieces are a `Filler` in the lowest bits, ready to be ranked.
    Ranked,
}

/// The fields of a key.
#[derive(Clone, Debug)]
pub struct KeyPlan {
    pub family: Family,
    pub style: Style,
    /// One for each kind.
    pub fields: Vec<Field>,
    pub width: u32,
    /// The size of the key type: more than `width`.
    pub key_bits: u32,
    /// If the board is worth cropping. No field is then a [`Form::Bitmap`].
    pub crop: Option<Crop>,
    /// What a layout and a move cost. They are the same in every style, and so is a schedule.
    pub(super) weights: [Work; 2],
}

impl KeyPlan {
    /// A plan for the layouts that can be reached from `start`, or without one for all layouts.
    pub fn new(family: &Family, start: Option<&Layout>, style: Style) -> Self {
        let places: Vec<_> = match start {
            Some(start) => {
                family.by_kind(&start.0).map(|(kind, own)| range(family, kind, own)).collect()
            }
            None => family.kinds.iter().map(|kind| family.places(kind).collect()).collect(),
        };
        let crop = Crop::new(family, &places);
        let (mut fields, mut tight, mut fewest_bits) = (Vec::new(), Vec::new(), 0);
        for (kind, places) in family.kinds.iter().zip(places) {
            let mut forms = forms(family, kind, &places);
            fewest_bits += forms.iter().map(|(_, width)| width).min().expect("there is a form");
            forms.retain(|&(form, _)| match form {
                Form::Bitmap => style != Style::Fast || crop.is_none(),
                Form::Places => style == Style::Fast,
                Form::List(_) => true,
                Form::Filler => style != Style::Ranked || is_rankable(family, kind),
            });
            let filler =
                forms.iter().find(|(form, _)| style == Style::Ranked && *form == Form::Filler);
            let narrowest = forms.iter().min_by_key(|(_, width)| width).expect("there is a form");
            let (form, width) = *filler.unwrap_or(&forms[0]);
            tight.push(*filler.unwrap_or(narrowest));
            fields.push(Field { places, form, shift: 0, width });
        }

        let least: u32 = tight.iter().map(|(_, width)| width).sum();
        let key_bits = [64, 128, 256].into_iter().find(|&bits| least < bits).unwrap_or(u32::MAX);
        let enough = if style == Style::Tight || key_bits > 256 { least } else { key_bits - 1 };
        if style == Style::Fast {
            let by_place = |field: &Field| match field.form {
                Form::Bitmap if field.places.len() <= 64 => {
                    (Form::Places, field.places.len() as u32)
                }
                form => (form, field.width),
            };
            let forms: Vec<_> = fields.iter().map(by_place).collect();
            tighten(&mut fields, &forms, enough);
        }
        tighten(&mut fields, &tight, enough);

        let mut width = 0;
        let (filler, others): (Vec<_>, _) = fields.iter_mut().partition(|f| f.form == Form::Filler);
        for field in filler.into_iter().chain(others) {
            field.shift = width;
            width += field.width;
        }
        let cells = crop.as_ref().map_or(family.size, |crop| crop.size).area();
        let weights = weights(family.kinds.len(), fewest_bits, cells);
        let crop = crop.filter(|_| fields.iter().all(|field| field.form != Form::Bitmap));
        Self { family: family.clone(), style, fields, width, key_bits, crop, weights }
    }

    /// What it takes to expand so many states, with so many moves among them.
    pub fn work(&self, states: u64, arcs: u64) -> Work {
        states as Work * self.weights[0] + arcs as Work * self.weights[1]
    }

    /// The same keys, for the family on its crop. A roamer has no places there.
    pub fn cropped(&self, crop: &Crop) -> Self {
        let field = |(kind, field): (usize, &Field)| {
            let places = field.places.iter().filter(|_| Some(kind) != crop.roamer);
            Field { places: places.filter_map(|&corner| crop.inner(corner)).collect(), ..*field }
        };
        let fields = self.fields.iter().enumerate().map(field).collect();
        Self { family: crop.of(&self.family), fields, crop: None, ..*self }
    }

    /// The kind that is written as a [`Form::Filler`].
    pub fn filler(&self) -> Option<usize> {
        self.fields.iter().position(|field| field.form == Form::Filler)
    }

    /// Whether every piece stands on one of its kind's places.
    pub fn covers(&self, layout: &[Cell]) -> bool {
        let mut kinds = self.family.by_kind(layout).zip(&self.fields);
        kinds.all(|((_, own), field)| {
            own.iter().all(|cell| field.places.binary_search(cell).is_ok())
        })
    }
}

/// Each kind is asked for its moves, and each move writes a key. These are fitted to the times of the
/// generators, whose widest boards and keys cost far more than the others.
fn weights(kinds: usize, key_bits: u32, cells: usize) -> [Work; 2] {
    let asking = match (key_bits, cells) {
        (..128, ..=64) => 0.3,
        (..256, ..=128) => 1.5,
        _ => 20.0,
    };
    let writing = if key_bits < 256 { (key_bits / 64 + 1).next_power_of_two() } else { 20 };
    [asking * kinds as Work, writing.into()]
}

/// Gives the fields that waste most their `narrower` forms, until all fit in `enough` bits.
fn tighten(fields: &mut [Field], narrower: &[(Form, u32)], enough: u32) {
    let saving = |(field, (_, width)): &(&mut Field, &(Form, u32))| field.width - width;
    while fields.iter().map(|field| field.width).sum::<u32>() > enough
        && let Some((field, &form)) =
            fields.iter_mut().zip(narrower).max_by_key(saving).filter(|best| saving(best) > 0)
    {
        (field.form, field.width) = form;
    }
}

/// The forms that a kind can take, with their widths, cheapest first.
fn forms(family: &Family, kind: &Kind, places: &[Cell]) -> Vec<(Form, u32)> {
    let bits = places.len().next_power_of_two().ilog2();
    let list = (Form::List(bits), bits * kind.count as u32);
    let bitmap = (Form::Bitmap, u32::from(places[places.len() - 1].0 - places[0].0) + 1);
    let mut forms = match (kind.count, places.len()) {
        (1, _) => vec![list],
        (_, count @ ..=64) => vec![bitmap, (Form::Places, count as u32), list],
        _ => vec![bitmap, list],
    };
    let free = places.len().min(kind.count + family.empty_cells()) as u32;
    if kind.is_square() && free <= 64 {
        forms.push((Form::Filler, free));
    }
    forms
}

/// Whether the kind always has the same number of cells to choose from, and few enough for tables.
fn is_rankable(family: &Family, kind: &Kind) -> bool {
    kind.count + family.empty_cells() <= 32 && !family.floor.contains(&Floor::Gate)
}

/// Where pieces that start at `own` could slide to on the bare board.
pub fn range(family: &Family, kind: &Kind, own: &[Cell]) -> Vec<Cell> {
    let mut seen = vec![false; family.size.area()];
    let mut waiting = own.to_vec();
    while let Some(corner) = waiting.pop() {
        if !std::mem::replace(&mut seen[corner.index()], true) {
            waiting.extend(Direction::ALL.iter().filter_map(|&way| family.step(kind, corner, way)));
        }
    }
    family.size.cells().filter(|cell| seen[cell.index()]).collect()
}
