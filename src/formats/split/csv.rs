//! Finds where each row of a table ends, and each cell in it.

use std::sync::Arc;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::lines::{Cut, Lines, Role};
use crate::formats::fields::csv::{CsvHeader, content};
use crate::formats::record::Container;
use crate::formats::text::source::MAX_BYTES;

/// Where each cell of a row starts and ends, in bytes.
type Spans = Vec<(u32, u32)>;

pub struct Rows {
    reader: Reader,
    pub header: Arc<CsvHeader>,
}

impl Rows {
    /// Cuts off the header.
    pub fn start(mut lines: Lines, separator: u8) -> (Cut, Option<Self>) {
        let mut reader = ReaderBuilder::new().delimiter(separator).build();
        let first_line = lines.next().map_or("", |line| line.text);
        let spans = split(&mut reader, first_line).0;
        match CsvHeader::new(
            first_line,
            separator.into(),
            &Vec::from_iter(cells(first_line, &spans)),
        ) {
            Ok((header, note)) => {
                (Cut::Skip(lines.at, note), Some(Self { reader, header: header.into() }))
            }
            Err(fault) => (Cut::Refusal(lines.at, fault), None),
        }
    }

    /// A quoted cell may hold line ends. If it never closes, only one line is lost.
    pub fn cut(&mut self, mut lines: Lines) -> Option<Cut> {
        let (text, line) = (lines.text, lines.next()?);
        if line.role == Role::TooLong || line.text.len() > MAX_BYTES {
            return Some(Cut::LongLine(0));
        }
        let (mut spans, has_ended) =
            split(&mut self.reader, &text[..text.floor_char_boundary(MAX_BYTES + 1)]);
        if !has_ended && text.len() <= MAX_BYTES {
            lines.starve();
        }
        let end = |spans: &Spans| spans.last().map_or(0, |span| span.1 as usize);
        if end(&spans) > line.text.len()
            && (line.text.is_empty() || cells(text, &spans).any(|cell| content(cell).is_err()))
        {
            spans = split(&mut self.reader, line.text).0;
        }
        Some(match self.header.skips(line.text, cells(text, &spans)) {
            true => Cut::Skip(lines.at.max(end(&spans)), None),
            false => Cut::Record(0..end(&spans), Container::Row(self.header.clone(), spans.into())),
        })
    }
}

fn cells<'a>(row: &'a str, spans: &'a Spans) -> impl Iterator<Item = &'a str> {
    spans.iter().map(|&(from, to)| &row[from as usize..to as usize])
}

/// The cells of the row that `text` starts with, and whether a line end closes it.
fn split(reader: &mut Reader, text: &str) -> (Spans, bool) {
    reader.reset();
    let (mut spans, mut start, mut at) = (Vec::with_capacity(8), 0, 0);
    let (bytes, unquoted) = (text.as_bytes(), &mut [0; 128]);
    while at < bytes.len() && bytes[0] != b'\n' {
        // People put a space after the comma, even before a quote.
        let spaces = bytes[at..].iter().take_while(|&&byte| byte == b' ').count();
        if at == start && bytes.get(at + spaces) == Some(&b'"') {
            at += spaces;
        }
        let (result, read, _) = reader.read_field(&bytes[at..], unquoted);
        at += read;
        if let ReadFieldResult::Field { record_end } = result {
            spans.push((start as u32, at as u32 - 1));
            if record_end {
                return (spans, true);
            }
            start = at;
        }
    }
    spans.push((start as u32, at as u32));
    (spans, bytes.first() == Some(&b'\n'))
}
