//! Bytes in any encoding to text with `\n` line ends, a read at a time.

use std::io::{self, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

/// Stands for bytes that are not valid in the encoding. Unlike U+FFFD, no real text holds it.
pub const UNDECODABLE: char = '\u{ffff}';

const READ_SIZE: usize = 1 << 16;
/// The most bytes that wait for a line end before the encoding is judged.
const SAMPLE_SIZE: usize = 1 << 10;

pub struct Decoded<R> {
    input: R,
    buffer: Vec<u8>,
    /// The bytes at the start of `buffer` that wait for the encoding to become clear.
    held: usize,
    /// `None` while everything so far has been ASCII.
    decoder: Option<Decoder>,
    at_start: bool,
    ended: bool,
    /// The length of the run of carriage returns that the last read ended in.
    returns: usize,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R, encoding: Option<&'static Encoding>) -> Self {
        let (buffer, decoder) = (vec![0; READ_SIZE], encoding.map(Encoding::new_decoder));
        Self { input, buffer, held: 0, decoder, at_start: true, ended: false, returns: 0 }
    }

    /// Appends what one read gives, which may be nothing. False once the input has ended.
    pub fn read_into(&mut self, out: &mut String) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        match self.input.read(&mut self.buffer[self.held..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.held += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            Err(error) => {
                self.ended = true;
                return Err(error);
            }
        }
        let bytes = &self.buffer[..self.held];
        let mut ready = bytes.len();
        if self.decoder.is_none() {
            let is_plain = |&&byte: &&u8| byte.is_ascii() && (byte != 0 || !self.at_start);
            let (plain, rest) = bytes.split_at(bytes.iter().take_while(is_plain).count());
            // One character of GBK can pass for UTF-8, so a whole line is the least to judge by.
            // A line end in UTF-16 may still lack its second byte.
            let may_be_utf16 =
                self.at_start && (rest.contains(&0) || str::from_utf8(rest).is_err());
            let whole = &rest[..rest.len() - usize::from(may_be_utf16)];
            let has_line = whole.iter().any(|byte| b"\r\n".contains(byte));
            let has_enough = has_line || self.ended || rest.len() >= SAMPLE_SIZE;
            if has_enough && !rest.is_empty() {
                let encoding = guess(bytes, self.at_start);
                self.decoder = Some(encoding.new_decoder_without_bom_handling());
            } else if self.at_start && plain.len() < 2 && !self.ended {
                return Ok(true);
            } else {
                ready = plain.len();
            }
        }
        let text = match &mut self.decoder {
            Some(decoder) => decode(decoder, bytes, self.ended).into(),
            None => String::from_utf8_lossy(&bytes[..ready]),
        };
        push_lines(&text, &mut self.returns, out);
        self.buffer.copy_within(ready..self.held, 0);
        self.held -= ready;
        self.at_start = false;
        Ok(true)
    }
}

fn decode(decoder: &mut Decoder, mut bytes: &[u8], last: bool) -> String {
    let mut text = String::new();
    loop {
        text.reserve(3 * bytes.len() + 16);
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, last);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return text,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => text.push(UNDECODABLE),
        }
    }
}

/// Copies `text` with its line ends as `\n`, and without byte-order marks, which joined files
/// have in the middle. Any number of `\r` before a `\n` are one line end with it.
fn push_lines(text: &str, returns: &mut usize, out: &mut String) {
    if *returns == 0 && !text.contains('\r') && !text.contains('\u{feff}') {
        return out.push_str(text);
    }
    for c in text.chars().filter(|&c| c != '\u{feff}') {
        match (c, *returns) {
            ('\r', 0) => out.push('\n'),
            ('\r', _) | ('\n', 1..) => {}
            _ => {
                // Capped, so that an endless run cannot fill memory.
                out.extend((1..(*returns).min(READ_SIZE)).map(|_| '\n'));
                out.push(c);
            }
        }
        *returns = if c == '\r' { *returns + 1 } else { 0 };
    }
}

fn guess(bytes: &[u8], at_start: bool) -> &'static Encoding {
    let (mut long_characters, mut errors) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        long_characters += chunk.valid().chars().filter(|c| c.len_utf8() > 2).count();
        errors += usize::from(!chunk.invalid().is_empty());
    }
    let is_utf8 = str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    let marked = || Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let at_start = at_start.then(|| marked().or_else(|| unmarked_utf16(bytes, is_utf8)));
    // A stray byte in UTF-8 should spoil one puzzle, and not turn the whole file into GB18030.
    at_start.flatten().unwrap_or(if is_utf8 || long_characters > 2 * errors {
        UTF_8
    } else {
        GB18030
    })
}

/// UTF-16 shows in the zero halves of its ASCII characters; in Chinese, only of its line ends.
fn unmarked_utf16(bytes: &[u8], is_utf8: bool) -> Option<&'static Encoding> {
    let pairs = bytes.as_chunks::<2>().0;
    let score = |unit: fn([u8; 2]) -> u16, encoding| {
        let units = pairs.iter().map(|&pair| unit(pair));
        let line_ends = units.clone().filter(|unit| matches!(unit, 0x0a | 0x0d)).count();
        (line_ends, units.filter(|unit| (1..0x80).contains(unit)).count(), encoding)
    };
    let scores = [score(u16::from_be_bytes, UTF_16BE), score(u16::from_le_bytes, UTF_16LE)];
    let (line_ends, ascii, encoding) = scores.into_iter().max_by_key(|score| (score.0, score.1))?;
    (2 * ascii > pairs.len() || (line_ends > 0 && !is_utf8)).then_some(encoding)
}
