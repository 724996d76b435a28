//! Decoded text, handed out by the line or by the byte, with its place.

use std::io::Read;
use std::sync::Arc;

use super::decode::{Decoded, UNDECODABLE};
use crate::common::text;
use crate::formats::error::{Fault, InputError, Passage, Place};
use crate::formats::options::{ReadOptions, Remedy};

/// The most bytes in one line, and in one puzzle's text.
pub const MAX_BYTES: usize = 1 << 16;

pub struct TextSource<R> {
    pub file: Arc<str>,
    decoded: Decoded<R>,
    buffer: String,
    taken: usize,
    line: usize,
    column: usize,
    /// A read error, kept until the text before it has been used.
    failure: Option<InputError>,
    /// The rest of a refused line is skipped on the next call, since it may never end.
    in_long_line: bool,
}

impl<R: Read> TextSource<R> {
    pub fn new(file: &str, input: R, options: ReadOptions) -> Self {
        Self {
            file: file.into(),
            decoded: Decoded::new(input, options.encoding),
            buffer: String::new(),
            taken: 0,
            line: 1,
            column: 1,
            failure: None,
            in_long_line: false,
        }
    }

    /// The text that has been read and not yet taken.
    pub fn ahead(&self) -> &str {
        &self.buffer[self.taken..]
    }

    /// Lengthens `ahead`, unless the input has ended.
    pub fn fill(&mut self) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let before = self.buffer.len();
        while self.buffer.len() == before {
            match self.decoded.read_into(&mut self.buffer) {
                Ok(true) => {}
                Ok(false) => return false,
                Err(error) => self.failure = Some(self.error(format!("cannot read it: {error}"))),
            }
        }
        true
    }

    /// Moves past the first `bytes` of `ahead`, and returns them.
    pub fn take(&mut self, bytes: usize) -> &str {
        let text = &self.buffer[self.taken..][..bytes];
        self.taken += bytes;
        self.line += text.bytes().filter(|&byte| byte == b'\n').count();
        self.column = match text.rsplit_once('\n') {
            Some((_, rest)) => 1 + rest.chars().count(),
            None => self.column + text.chars().count(),
        };
        text
    }

    /// An empty passage that starts here.
    pub fn here(&self) -> Passage {
        Passage { line: self.line, column: self.column, text: String::new() }
    }

    /// An error in the input as a whole.
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(Place::new(self.file.clone()), cause)
    }

    pub fn take_failure(&mut self) -> Option<InputError> {
        self.failure.take()
    }

    /// Reads on until the line ends, passes `limit` bytes or is `enough`, and takes nothing.
    pub fn peek_line(&mut self, limit: usize, enough: impl Fn(&str) -> bool) -> &str {
        while self.in_long_line {
            let end = self.ahead().find('\n');
            self.take(end.map_or(self.ahead().len(), |end| end + 1));
            self.in_long_line = end.is_none() && self.fill();
        }
        let mut searched = 0;
        let end = loop {
            let ahead = self.ahead();
            if let Some(end) = ahead[searched..].find('\n') {
                break searched + end;
            }
            searched = ahead.len();
            if searched > limit || enough(ahead) || !self.fill() {
                break searched;
            }
        };
        &self.ahead()[..end]
    }

    pub fn line(&mut self, limit: usize) -> Option<Result<Passage, InputError>> {
        let length = self.peek_line(limit, |_| false).len();
        let is_last = length == self.ahead().len();
        if is_last && (length == 0 || self.failure.is_some()) {
            self.take(length);
            return self.failure.take().map(Err);
        }
        let mut line = self.here();
        line.text = self.take(length).into();
        self.take(usize::from(!is_last));
        if length > limit {
            self.in_long_line = is_last;
            let limit = text::grouped(limit);
            let cause = format!("this line is longer than {limit} bytes, which is the limit");
            return Some(Err(line.error(&self.file, Fault::at(&line.text, cause))));
        }
        Some(Ok(line))
    }
}

pub fn check_decoded(text: &str, options: ReadOptions) -> Result<(), Fault> {
    let Some(at) = text.find(UNDECODABLE) else { return Ok(()) };
    let how = options.remedy(Remedy::Encoding).map(|name| format!(" with {name}"));
    let cause = format!(
        "these bytes are not text in the file's encoding; save it as UTF-8, or name its encoding{}",
        how.unwrap_or_default()
    );
    Err(Fault::at(&text[at..], cause))
}

pub fn too_large() -> String {
    format!(
        "this puzzle's text is longer than {} bytes, which is the limit",
        text::grouped(MAX_BYTES)
    )
}
