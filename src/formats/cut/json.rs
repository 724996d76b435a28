//! Finds where each JSON value starts and ends, in one array or one after another.
//!
//! Only brackets and quotes are followed. Unlike a parser, this gets past a broken value.

use std::io::Read;

use crate::formats::containers::list;
use crate::formats::error::{Fault, InputError};
use crate::formats::input::source;
use crate::formats::input::source::{MAX_BYTES, TextSource};
use crate::formats::options::ReadOptions;
use crate::formats::record::{Container, Record};

const MAX_DEPTH: usize = 32;
/// How much of a line is looked at to see what it starts.
const GLANCE: usize = 1 << 10;

/// Whether the next line opens JSON or a list of rows, and is no row with brackets for marks.
pub fn starts_here(source: &mut TextSource<impl Read>) -> bool {
    let line = source.peek_line(GLANCE, |line| line.contains('"')).trim_start();
    if !line.starts_with(['[', '{']) {
        return assignment(line).is_some();
    }
    let is_numpy = line.starts_with("[[") && line.trim_end().contains(' ') && line.contains(']');
    !list::is_row(line)
        && (line.contains(['"', ':', ','])
            || line.len() > MAX_DEPTH
            || is_numpy
            || matches!(
                line.trim_end(),
                "[" | "[[" | "{" | "[{" | "[]" | "{}" | "[{}]" | "[ ]" | "[ {"
            ))
}

/// The length of what a program puts before a list, as in `board = [[` or `array([[`.
fn assignment(line: &str) -> Option<usize> {
    let (before, _) = line.split_once('[')?;
    let is_code = before.chars().all(|c| c.is_ascii_alphanumeric() || " _.=(".contains(c));
    (is_code && (before.ends_with("= ") || before.ends_with("array("))).then_some(before.len())
}

#[derive(Default)]
pub struct JsonCutter {
    in_array: bool,
    /// A value that was refused before its end, which the next call skips.
    refused: Option<Scan>,
    /// Whether the last value was a board in brackets, after which text may go on.
    pub ended_list: bool,
}

/// The state inside one value.
#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The last byte outside white space.
    last: u8,
    /// The column at which the value starts.
    column: usize,
}

enum ScanStop {
    End,
    LineEnd,
    TooDeep,
}

impl JsonCutter {
    pub fn next(
        &mut self,
        source: &mut TextSource<impl Read>,
        options: ReadOptions,
    ) -> Option<Record> {
        while let Some(mut scan) = self.refused.take() {
            if scan.read(source, self.in_array, &mut String::new()).is_err() {
                self.refused = Some(scan);
            }
        }
        if !self.skip_to_value(source) {
            let cause = "the file ends inside an array; it may have been cut short";
            let unclosed = std::mem::take(&mut self.in_array)
                .then(|| InputError::new(source.here().place(&source.file), cause));
            return source.take_failure().or(unclosed).map(Record::failed);
        }
        let mut passage = source.here();
        let mut scan = Scan { column: passage.column, ..Scan::default() };
        Some(match scan.read(source, self.in_array, &mut passage.text) {
            Ok(()) => {
                // If the input ends inside this value, its unclosed array is not reported too.
                self.in_array &= scan.depth == 0 || !source.ahead().is_empty();
                self.ended_list = !self.in_array && passage.text.starts_with('[');
                if self.ended_list {
                    // Such as the `)` or the `, dtype=int)` of numpy.
                    let rest = source.peek_line(GLANCE, |_| false);
                    let length = rest.find(['[', '{']).unwrap_or(rest.len());
                    source.take(length);
                }
                Record::new(source.file.clone(), passage, Container::Json, options)
            }
            Err(cause) => {
                self.refused = Some(scan);
                Record::failed(passage.error(&source.file, Fault::at(&passage.text, cause)))
            }
        })
    }

    /// False at the end of the input.
    fn skip_to_value(&mut self, source: &mut TextSource<impl Read>) -> bool {
        loop {
            let Some(next) = source.ahead().chars().next() else {
                if source.fill() {
                    continue;
                }
                return false;
            };
            let skipped = match next {
                '[' if !self.in_array && !opens_collection(source) => return true,
                '[' | ']' if self.in_array == (next == ']') => {
                    self.in_array = !self.in_array;
                    1
                }
                ',' => 1,
                _ if next.is_whitespace() => next.len_utf8(),
                // Comments, and the fences of a README.
                '/' | '#' | ';' | '`' => source.peek_line(MAX_BYTES, |_| false).len(),
                _ if next.is_ascii_alphabetic() && !self.in_array => {
                    match assignment(source.peek_line(GLANCE, |_| false)) {
                        Some(length) => length,
                        None => return true,
                    }
                }
                _ => return true,
            };
            source.take(skipped);
        }
    }
}

/// Whether the array that starts here holds puzzles. Its first element shows that.
fn opens_collection(source: &mut TextSource<impl Read>) -> bool {
    while source.ahead().len() < 4 * GLANCE && !source.ahead().contains([']', '{']) && source.fill()
    {
    }
    let ahead = source.ahead();
    list::is_collection(&ahead[..ahead.floor_char_boundary(4 * GLANCE)])
}

impl Scan {
    /// Moves the rest of the value to `text`, or says which limit it passes.
    fn read(
        &mut self,
        source: &mut TextSource<impl Read>,
        in_array: bool,
        text: &mut String,
    ) -> Result<(), String> {
        loop {
            let (length, stop) = self.advance(source.ahead(), in_array);
            text.push_str(source.take(length));
            match stop {
                Some(ScanStop::TooDeep) => {
                    return Err(format!(
                        "this JSON is nested more than {MAX_DEPTH} deep, which is the limit"
                    ));
                }
                Some(ScanStop::End) => return Ok(()),
                _ if text.len() > MAX_BYTES => return Err(source::too_large()),
                Some(ScanStop::LineEnd) if self.is_cut_off(source) => return Ok(()),
                None if !source.fill() => return Ok(()),
                _ => {}
            }
        }
    }

    fn advance(&mut self, text: &str, in_array: bool) -> (usize, Option<ScanStop>) {
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'\n' => {
                    (self.in_string, self.escaped) = (false, false);
                    return (
                        at + 1,
                        Some(if self.depth == 0 { ScanStop::End } else { ScanStop::LineEnd }),
                    );
                }
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = byte == b'\\',
                b' ' | b'\t' => continue,
                b',' | b']' if self.depth == 0 && in_array => return (at, Some(ScanStop::End)),
                b'{' | b'[' => {
                    self.depth += 1;
                    if self.depth == MAX_DEPTH + 1 {
                        return (at + 1, Some(ScanStop::TooDeep));
                    }
                }
                b'}' | b']' if self.depth == 1 => {
                    self.depth = 0;
                    return (at + 1, Some(ScanStop::End));
                }
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.last = byte;
        }
        (text.len(), None)
    }

    /// Whether the next line starts another puzzle, although this one is not closed.
    fn is_cut_off(&self, source: &mut TextSource<impl Read>) -> bool {
        let line = source.peek_line(GLANCE, |_| false);
        let rest = line.trim_start();
        let may_nest = b"[,:".contains(&self.last)
            && !rest.contains("\"board\"")
            && !rest.contains("\"blocks\"");
        rest.starts_with('{') && line.len() - rest.len() < self.column && !may_nest
    }
}
