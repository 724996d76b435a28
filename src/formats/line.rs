//! Whole boards on one line: rows joined by `/`, 20 or 36 characters, and layout codes.

use super::detect::{self, Drawings};
use super::entry::{Claim, Entry, Rows};
use super::error::Fault;
use super::sketch::{self, Cells, Sketch};
use super::{Format, chinese, codes, rush, title};
use crate::puzzle::Aim;
use crate::{Puzzle, text};

/// The cells and the width of the usual board.
const USUAL: (usize, usize) = (20, 4);
/// The most bytes in a name that shares its board's line.
const MAX_LABEL: usize = 200;

/// Reads an entry's board, whether it is on one line or on many.
pub fn read(entry: &Entry) -> Result<Puzzle, Fault> {
    let goal = entry.goal.as_ref();
    if entry.claim == Claim::Exact {
        let exact = |rows| Sketch::exact(&texts(rows));
        return entry.check(exact(&entry.board), goal.map(|(aim, rows)| (*aim, exact(rows))));
    }
    let Some(line) = entry.single_line() else {
        return detect::read(entry, drawings(entry, texts(&entry.board), entry.trimmed));
    };
    let Some((name, line)) = named(line) else { return read_line(entry, line) };
    let mut puzzle = read_line(entry, line)?;
    puzzle.name = Some(name.into());
    Ok(puzzle)
}

/// Splits `easy: ABBC/ABBC/DEEF/DGHF/I..J`.
fn named(line: &str) -> Option<(&str, &str)> {
    let (name, board) = line.rsplit_once(": ")?;
    let name = name.trim();
    ((1..=MAX_LABEL).contains(&name.len()) && is_whole_board(board)).then_some((name, board))
}

fn read_line(entry: &Entry, line: &str) -> Result<Puzzle, Fault> {
    let text = bare(line);
    let is_one_row = match entry.format {
        Some(Format::Native) => true,
        Some(_) => false,
        None => entry.claim == Claim::Native && (entry.rules.split || has_whole_pieces(text)),
    };
    let is_code = match entry.format {
        Some(format) => matches!(format, Format::Code | Format::ShortCode),
        None => codes::is_attempt(text) && (!is_one_row || codes::is_plain(text)),
    };
    if is_code {
        return read_code(entry, text);
    }
    if is_one_row || line.contains(['/', '\n']) {
        return detect::read(entry, drawings(entry, joined_rows(line), line.contains('\n')));
    }
    if let Some(rush::Line { moves, board }) = rush::Line::of(text) {
        let drawings = drawings(entry, fold(board, rush::SIDE), false);
        let mut header = entry.header();
        header.par = entry.par.or(moves);
        return match entry.format {
            None => rush::read(&header, drawings, None),
            Some(_) => detect::read(&header, drawings),
        };
    }
    if let Some(rows) = usual_board(line) {
        return detect::read(entry, drawings(entry, rows, false));
    }
    // Without this, a mistyped code or line would pass for a board of one row.
    if entry.format.is_none()
        && !entry.rules.split
        && !(text.contains('.') && has_whole_pieces(text))
    {
        let cause = format!(
            "this is no layout code, and a board on one line has 20 or 36 cells or rows joined \
             by `/`; this has {}",
            text::counted(text.chars().count() as u64, "characters")
        );
        return Err(Fault::at(text, cause));
    }
    detect::read(entry, drawings(entry, vec![line], false))
}

fn read_code(entry: &Entry, text: &str) -> Result<Puzzle, Fault> {
    let draw = |text| Ok(Sketch::derived(codes::read(text, entry.format)?.drawing(), text));
    let board = draw(text)?;
    let goal = match entry.goal.as_ref().map(|(aim, rows)| (*aim, texts(rows))) {
        Some((_, rows)) if rows.len() == 1 && codes::is_attempt(bare(rows[0])) => {
            Some((Aim::Target, draw(bare(rows[0]))?))
        }
        // A code has no letters for a goal to name.
        Some((_, rows)) => {
            let rows = goal_rows(rows, board.marks.len());
            Some((Aim::Target, Cells::new(&[], &rows).sketch(&rows, false)))
        }
        None => None,
    };
    let mut header = entry.header();
    header.name.get_or_insert_with(|| text.into());
    header.check(board, goal)
}

fn texts<'a>(rows: &'a Rows) -> Vec<&'a str> {
    rows.iter().map(|row| &*row.text).collect()
}

fn drawings(entry: &Entry, board: Vec<&str>, pad: bool) -> Drawings {
    let goal = entry.goal.as_ref().map(|(aim, rows)| (*aim, goal_rows(texts(rows), board.len())));
    let mut cells = Cells::new(&board, goal.as_ref().map_or(&[], |(_, rows)| rows));
    let board = cells.sketch(&board, pad);
    Drawings { board, goal: goal.map(|(aim, rows)| (aim, cells.sketch(&rows, pad))) }
}

/// A goal on one line is folded like its board.
fn goal_rows(rows: Vec<&str>, height: usize) -> Vec<&str> {
    let [line] = rows[..] else { return rows };
    let cells = line.trim().chars().count();
    if !line.contains(['/', '\n']) && cells > 0 && cells.is_multiple_of(height) {
        return fold(line.trim(), cells / height);
    }
    joined_rows(line)
}

fn joined_rows(line: &str) -> Vec<&str> {
    let joint = if line.contains('\n') { '\n' } else { '/' };
    let line = if line.contains(sketch::may_be_empty) { bare(line) } else { line };
    line.strip_suffix(joint).unwrap_or(line).split(joint).collect()
}

fn fold(text: &str, width: usize) -> Vec<&str> {
    let starts: Vec<_> =
        text.char_indices().step_by(width).map(|(at, _)| at).chain([text.len()]).collect();
    starts.windows(2).map(|row| &text[row[0]..row[1]]).collect()
}

/// The rows of a line of twenty cells, of which spaces at the ends may be some.
fn usual_board(line: &str) -> Option<Vec<&str>> {
    let (cells, width) = USUAL;
    let text = bare(line);
    let parted: Vec<_> = line.split([' ', ',', '\t']).filter(|cell| !cell.is_empty()).collect();
    if parted.len() == cells {
        let offset = |cell: &str| cell.as_ptr().addr() - line.as_ptr().addr();
        let row =
            |row: &[&str]| &line[offset(row[0])..offset(row[width - 1]) + row[width - 1].len()];
        return Some(parted.chunks(width).map(row).collect());
    }
    let spaced = Some(line).filter(|line| !line.contains(sketch::may_be_empty));
    let whole =
        [Some(text), spaced].into_iter().flatten().find(|text| text.chars().count() == cells);
    whole.map(|text| fold(text, width))
}

/// Whether each piece lies in one run, as it must on a board of one row.
fn has_whole_pieces(row: &str) -> bool {
    let mut runs: Vec<_> = row.chars().collect();
    runs.dedup();
    runs.retain(|&mark| !".#-/, ".contains(mark));
    runs.sort_unstable();
    runs.windows(2).all(|pair| pair[0] != pair[1])
}

/// A line without the quotes and empty cells that a spreadsheet puts around it.
pub fn bare(line: &str) -> &str {
    let text = line.trim().trim_end_matches([',', ';']).trim_end();
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// Whether `line` is a whole board, and can hardly be a row of a grid or a title.
pub fn is_whole_board(line: &str) -> bool {
    if named(line).is_some() {
        return true;
    }
    let text = bare(line);
    if let Some((first, _)) = text.split_once('/') {
        let width = first.chars().count();
        let is_even = text.split_terminator('/').all(|row| row.chars().count() == width);
        return is_even
            && width > 1
            && text.contains(sketch::may_be_empty)
            && !title::is_prose(text);
    }
    if line.len() < USUAL.0 {
        return false;
    }
    let is_klotski = |rows: Vec<&str>| {
        let cells = rows.iter().flat_map(|row| row.chars());
        let chinese = cells.clone().filter(|&mark| chinese::is_known(mark)).count();
        chinese > USUAL.0 / 2 || has_block(&cells.collect::<Vec<_>>())
    };
    rush::Line::of(text).is_some_and(|line| line.is_unmistakable())
        || usual_board(line).is_some_and(is_klotski)
}

/// Whether twenty cells fold into a 2x2 among other pieces. In one row, it would be split.
fn has_block(cells: &[char]) -> bool {
    let is_block = |at: usize| {
        let mark = cells[at];
        let is_piece = mark.is_alphanumeric() && !sketch::may_be_empty(mark);
        is_piece && at % 4 < 3 && [1, 4, 5].iter().all(|step| cells[at + step] == mark)
    };
    let runs = cells.chunk_by(|a, b| a == b).count();
    cells.len() == USUAL.0 && !cells.contains(&'#') && runs > 6 && (0..15).any(is_block)
}

/// Whether an argument that names no file is meant as a puzzle, rather than a mistyped path or name.
pub fn looks_inline(text: &str) -> bool {
    let text = text.trim();
    if is_whole_board(text) && !text.contains('/') || codes::is_mangled(text) {
        return true;
    }
    let rows: Vec<_> = text.split_terminator('/').collect();
    let Some(last) = rows.last().filter(|_| !rows.contains(&"") && !text.contains('\\')) else {
        return false;
    };
    let has_extension = last.rsplit_once('.').is_some_and(|(stem, extension)| {
        let known = ["txt", "csv", "tsv", "json", "jsonl", "in", "dat", "md"];
        !stem.is_empty() && known.iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    if has_extension {
        return false;
    }
    if rows.len() == 1 {
        let is_board = text.contains('.') && !text.contains(char::is_lowercase);
        return !title::is_spoken(text)
            && (is_board || codes::is_attempt(text) || [20, 36].contains(&text.len()));
    }
    let is_even = rows.iter().all(|row| row.chars().count() == last.chars().count());
    if !is_even && matches!(rows[0], "." | ".." | "~") {
        return false;
    }
    // Folders are words. Rows in lower case must also be even, have floor, or share their pieces.
    let is_wordy =
        |row: &&str| row.chars().filter(|c| c.is_lowercase() || !c.is_ascii()).count() > 1;
    let has_floor = text.contains(sketch::may_be_empty) || text.contains('#');
    let share_pieces =
        rows.len() > 2 && rows.windows(2).any(|pair| title::continues(pair[0], pair[1]));
    let signs = [is_even, has_floor, share_pieces].into_iter().filter(|&sign| sign).count();
    !rows.iter().any(is_wordy) || signs > 1
}
