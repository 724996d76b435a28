//! Sizes, times and places as they are typed.

use std::time::Duration;

use klotski::formats::ReadOptions;

/// A number and what follows it.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.replace([',', '_'], "");
    let (number, unit) = text.split_at(text.trim_end_matches(|c: char| c.is_alphabetic()).len());
    let number =
        number.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)?;
    Some((number, unit.to_lowercase()))
}

/// `512M`, `1.5GiB`: powers of 1024.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    let read = quantity(text).filter(|_| !text.contains(',')).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((number * 1024f64.powi(power as i32)) as usize)
    });
    match read {
        Some(..1024) => Err("that is under a kilobyte; give a unit, as in 512M or 8G"),
        other => other.ok_or("expected a size such as 512M or 8G"),
    }
}

/// `90`, `1.5s`, `200ms`, `15m`, `2h`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let read = quantity(text).filter(|_| !text.contains(',')).and_then(|(number, unit)| {
        let units = [("", 1), ("s", 1), ("m", 60), ("min", 60), ("h", 3600), ("d", 86400)];
        let seconds =
            units.iter().find(|(name, _)| *name == unit).map(|&(_, seconds)| f64::from(seconds));
        Duration::try_from_secs_f64(number * seconds.or((unit == "ms").then_some(0.001))?).ok()
    });
    read.ok_or("expected a time such as 30s, 15m or 2h")
}

/// `1000000`, `1e6`, `10M`: powers of 1000.
pub fn amount(text: &str) -> Result<u64, &'static str> {
    let read = quantity(text).and_then(|(number, unit)| {
        let power = ["", "k", "m", "g"].iter().position(|&known| known == unit)?;
        Some((number * 1000f64.powi(power as i32)) as u64)
    });
    read.ok_or("expected a number such as 500000 or 10M")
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
        assert_eq!(["90", "1.5m", "90000ms"].map(duration), [Ok(Duration::from_secs(90)); 3]);
        assert_eq!(["2,000,000", "2e6", "2M"].map(amount), [Ok(2_000_000); 3]);
        assert!(
            ["512", "-1G", "1,5G", "lots", "1Q", "NaN"].iter().all(|text| bytes(text).is_err())
        );
    }
}
