//! Sizes, times and places as they are typed.

use std::time::Duration;

use klotski::formats::ReadOptions;

/// `50` or `50%`.
pub fn percent(text: &str) -> Result<u32, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|&percent| percent <= 100);
    percent.ok_or_else(|| "expected a whole percentage from 0 to 100".into())
}

/// `512M`, `1.5GiB`: powers of 1024.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(..1024) => Err("that is under a kilobyte; give a unit, as in 512M or 8G"),
        Ok(bytes) => Ok(bytes as usize),
        Err(_) => Err("expected a size such as 512M or 8G"),
    }
}

/// `90`, `1.5s`, `200ms`, `15m`, `2h`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let read = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // To humantime, `15M` would be months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    read.ok_or("expected a time such as 30s, 15m or 2h")
}

/// `1,000,000`, `1e6`, `10M`: powers of 1000.
pub fn amount(text: &str) -> Result<u64, &'static str> {
    let plain = parse_size::Config::new().with_byte_suffix(parse_size::ByteSuffix::Deny);
    plain.parse_size(text.replace(',', "")).map_err(|_| "expected a number such as 500000 or 10M")
}

fn pair<T: std::str::FromStr>(text: &str, separators: &[char]) -> Option<(T, T)> {
    let (a, b) = text.trim_matches(['(', ')', '[', ']']).split_once(separators)?;
    Some((a.trim().parse().ok()?, b.trim().parse().ok()?))
}

pub fn coordinates(text: &str) -> Result<(usize, usize), &'static str> {
    pair(text, &[',', ' ']).ok_or("expected ROW,COLUMN, from 0 at the top left")
}

pub fn board(text: &str) -> Result<(u16, u16), &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("expected WIDTHxHEIGHT, such as 4x5")
}

pub fn encoding(label: &str) -> Result<ReadOptions, &'static str> {
    ReadOptions::new().encoding(label).ok_or("expected a name such as utf-8, utf-16le or gbk")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_their_usual_spellings() {
        assert_eq!(["512M", "0.5 GiB", "524288kb"].map(bytes), [Ok(1 << 29); 3]);
        assert_eq!(
            ["90", "1.5m", "1.5M", "90000ms"].map(duration),
            [Ok(Duration::from_secs(90)); 4]
        );
        assert_eq!(["2,000,000", "2e6", "2M"].map(amount), [Ok(2_000_000); 3]);
        assert!(
            ["512", "-1G", "1,5G", "lots", "1Q", "NaN"].iter().all(|text| bytes(text).is_err())
        );
    }
}
