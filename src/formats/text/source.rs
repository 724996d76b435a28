//! Bytes to text with `\n` line ends, a window at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::common::text::grouped;
use crate::formats::error::{Fault, InputError, Place};
use crate::formats::options::{ReadOptions, Remedy};

/// The most bytes in one line, and in one puzzle's text.
pub const MAX_BYTES: usize = 1 << 16;
/// Stands for bytes that are not valid in the encoding. Unlike U+FFFD, no real text holds it.
pub const UNDECODABLE: char = '\u{ffff}';

/// Some of an input's text. Its records share it, so that none has to be copied.
#[derive(Debug)]
struct Window {
    file: Arc<str>,
    options: ReadOptions,
    text: String,
}

/// A stretch of an input, and where it starts.
#[derive(Clone, Debug)]
pub struct Passage {
    window: Arc<Window>,
    range: Range<usize>,
    line: usize,
    column: usize,
}

impl Passage {
    pub fn new(file: &str, text: String, options: ReadOptions) -> Self {
        let range = 0..text.len();
        let window = Window { file: file.into(), options, text }.into();
        Self { window, range, line: 1, column: 1 }
    }

    pub fn text(&self) -> &str {
        &self.window.text[self.range.clone()]
    }

    pub fn options(&self) -> ReadOptions {
        self.window.options
    }

    /// The line and the column of the byte at `offset`.
    fn position(&self, offset: usize) -> (usize, usize) {
        self.text().as_bytes()[..offset].iter().fold(
            (self.line, self.column),
            |(line, column), &byte| {
                let starts_character = byte & 0xc0 != 0x80;
                if byte == b'\n' {
                    (line + 1, 1)
                } else {
                    (line, column + usize::from(starts_character))
                }
            },
        )
    }

    pub fn first_line(&self) -> usize {
        self.line
    }

    pub fn starts_line(&self) -> bool {
        self.column == 1
    }

    /// Some of the text, which starts the line with this number.
    pub fn line(&self, bytes: Range<usize>, line: usize) -> Self {
        let range = self.range.start + bytes.start..self.range.start + bytes.end;
        Self { window: self.window.clone(), range, line, column: 1 }
    }

    pub fn place(&self, offset: usize) -> Place {
        let (line, column) = self.position(offset);
        Place { file: self.window.file.clone(), line: Some(line), column: Some(column) }
    }

    pub fn error(&self, fault: Fault) -> InputError {
        let offset = fault.spot.offset_in(self.text()).unwrap_or(0);
        InputError::new(self.place(offset), fault.cause).quoting(self.text().split_at(offset))
    }
}

#[cfg(not(target_family = "wasm"))]
type Decoded<R> = encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>;
/// A host of WebAssembly has decoders of its own, and their tables would be a sixth of the module.
#[cfg(target_family = "wasm")]
type Decoded<R> = R;

pub struct Source<R> {
    input: BufReader<Decoded<R>>,
    /// The text that has been read and not yet taken.
    pub ahead: Passage,
    /// The start of a character that the next read completes.
    unfinished: Vec<u8>,
    /// The length of the run of carriage returns that the last read ended in.
    returns: usize,
    has_ended: bool,
}

impl<R: Read> Source<R> {
    pub fn new(file: &str, input: R, options: ReadOptions) -> Self {
        #[cfg(not(target_family = "wasm"))]
        let input = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(options.encoding)
            .utf8_passthru(options.encoding.is_none())
            .bom_override(true)
            .build(input);
        let input = BufReader::with_capacity(MAX_BYTES / 2, input);
        let ahead = Passage::new(file, String::new(), options);
        Self { input, ahead, unfinished: Vec::new(), returns: 0, has_ended: false }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Adds what one read gives to `ahead`, which may be nothing.
    pub fn fill(&mut self) -> Result<(), InputError> {
        match self.input.fill_buf() {
            Ok(bytes) => self.unfinished.extend(bytes),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(self.error(format!("cannot read it: {error}"))),
        }
        self.has_ended = self.input.buffer().is_empty();
        self.input.consume(self.input.buffer().len());

        let Passage { window, range, .. } = &mut self.ahead;
        if let Some(window) = Arc::get_mut(window) {
            window.text.drain(..range.start);
        } else {
            let text = window.text[range.start..].into();
            *window = Window { file: window.file.clone(), options: window.options, text }.into();
        }
        let Window { text, options, .. } = Arc::get_mut(window).expect("no record shares it now");
        let bytes = std::mem::take(&mut self.unfinished);
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            push_lines(chunk.valid(), options.encoding.is_some(), &mut self.returns, text);
            if chunks.peek().is_none() && !self.has_ended {
                self.unfinished = chunk.invalid().into();
            } else if !chunk.invalid().is_empty() {
                text.push(UNDECODABLE);
            }
        }
        *range = 0..text.len();
        Ok(())
    }

    /// Reads on until `ahead` is longer than `bytes`, or the input ends.
    pub fn fill_past(&mut self, bytes: usize) -> Result<(), InputError> {
        while self.ahead.range.len() <= bytes && !self.has_ended {
            self.fill()?;
        }
        Ok(())
    }

    /// Moves past the first `bytes` of `ahead`.
    pub fn skip(&mut self, bytes: usize) {
        (self.ahead.line, self.ahead.column) = self.ahead.position(bytes);
        self.ahead.range.start += bytes;
    }

    /// The same from the start of a line to the start or the end of one. The column stays 1.
    pub fn skip_lines(&mut self, bytes: usize) {
        self.ahead.line += self.ahead.text()[..bytes].bytes().filter(|&c| c == b'\n').count();
        self.ahead.range.start += bytes;
    }

    /// The first `bytes` of `ahead`.
    pub fn passage(&self, bytes: usize) -> Passage {
        let start = self.ahead.range.start;
        Passage { range: start..start + bytes, ..self.ahead.clone() }
    }

    /// An error in the input as a whole.
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(Place::new(self.ahead.window.file.clone()), cause)
    }
}

/// Copies `text` with its line ends as `\n`, and without byte-order marks, which joined files
/// have on later lines too. Any number of `\r` before a `\n` are one line end with it.
fn push_lines(text: &str, is_transcoded: bool, returns: &mut usize, out: &mut String) {
    if *returns == 0 && text.is_ascii() && !text.contains('\r') {
        return out.push_str(text);
    }
    for c in text.chars() {
        match (c, *returns) {
            ('\u{feff}', _) if out.is_empty() || out.ends_with('\n') => {}
            ('\r', 0) => out.push('\n'),
            ('\r', _) | ('\n', 1..) => {}
            _ => {
                // Capped, so that an endless run cannot fill memory.
                out.extend((1..(*returns).min(MAX_BYTES)).map(|_| '\n'));
                out.push(if is_transcoded && c == '\u{fffd}' { UNDECODABLE } else { c });
            }
        }
        *returns = if c == '\r' { *returns + 1 } else { 0 };
    }
}

/// Refuses invalid bytes, and the zero bytes of UTF-16 that has no byte-order mark.
pub fn check_decoded(text: &str, options: ReadOptions) -> Result<(), Fault> {
    let Some(at) = text.find([UNDECODABLE, '\0']) else { return Ok(()) };
    let found = options.encoding.map_or("UTF-8", |encoding| encoding.name());
    let how = options.remedy(Remedy::Encoding).map(|name| format!(" with {name}"));
    let cause = format!(
        "these bytes are not text in {found}; name the file's encoding{}, such as gbk, \
         windows-1252 or utf-16le, or save it as UTF-8",
        how.unwrap_or_default()
    );
    Err(Fault::at(&text[at..], cause))
}

/// The refusal of `what`, such as a line, which starts with `text`.
pub fn too_long(what: &str, text: &str, limit: usize) -> Fault {
    Fault::at(text, format!("{what} is longer than {} bytes, which is the limit", grouped(limit)))
}
