//! Layout codes as people type them.

use super::error::{Fault, brief};
use super::{Format, detect};
use crate::puzzle::Code;

/// Whether `text` is meant as a code, valid or not.
pub fn is_attempt(text: &str) -> bool {
    let is_hex = (1..=9).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_hexdigit());
    is_hex
        || is_mangled(text)
        || (text.len() == 5 && text.bytes().all(|c| c.is_ascii_alphanumeric()))
}

/// Whether `text` is a valid code that is too long to be taken for a number or a short row.
pub fn is_plain(text: &str) -> bool {
    text.len() >= 5 && (Code::from_common(text).is_some() || Code::from_short(text).is_some())
}

/// Whether a spreadsheet took the code for a number, and wrote `1.00E+03` or `1E+30`.
pub fn is_mangled(text: &str) -> bool {
    let is_number = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_digit())
            && part.replace(',', ".").parse::<f64>().is_ok()
    };
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(mantissa, exponent)| is_number(mantissa) && is_number(exponent))
}

/// A puzzle that is given as a code is named after it.
pub fn name(line: &str) -> Option<String> {
    let text = super::line::bare(line);
    is_attempt(text).then(|| text.into())
}

pub fn read(text: &str, format: Option<Format>) -> Result<Code, Fault> {
    let common = Code::from_common(text).filter(|_| format != Some(Format::ShortCode));
    let short = Code::from_short(text).filter(|_| format != Some(Format::Code));
    let cause = match (common, short) {
        (Some(common), Some(short)) if common != short => detect::ambiguous([
            (&format!("the common code {common}"), Format::Code),
            (&format!("the short code of {short}"), Format::ShortCode),
        ]),
        (Some(code), _) | (_, Some(code)) => return Ok(code),
        _ if is_mangled(text) => {
            "a spreadsheet has turned this code into a number; store the column as text".into()
        }
        _ => format!(
            "{} is not the code of any layout; a common code is up to nine hex digits, such as \
             1A9BF0C, and a short code is five characters, such as 4WVE1",
            brief(text)
        ),
    };
    Err(Fault::at(text, cause))
}
