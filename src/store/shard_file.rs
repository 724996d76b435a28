//! The result of one shard: JSON Lines, with a batch's rows first and a seal last. A file that
//! was cut short has no seal, and one that was changed fails the seal's checksum.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::shard::Shard;
use crate::store::Job;

const VERSION: u32 = 2;
/// How a seal starts, in every version.
const SEAL: &str = r#"{"klotski_shard":"#;
/// A seal ends with this, 16 hex digits and `"}`. The checksum covers every byte before it.
const CHECKSUM: &str = r#","checksum":""#;

#[derive(Serialize, Deserialize)]
pub struct Seal<C> {
    klotski_shard: u32,
    pub shard: Shard,
    pub job: Job,
    #[serde(flatten)]
    pub contents: C,
}

impl<C> Seal<C> {
    /// Whether the file is in an earlier format.
    pub fn is_old(&self) -> bool {
        self.klotski_shard < VERSION
    }
}

pub struct ShardWriter<W> {
    out: W,
    hash: Box<Xxh3>,
}

impl<W: Write> ShardWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, hash: Box::default() }
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hash.update(bytes);
        self.out.write_all(bytes)
    }

    pub fn write(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.put(&serde_json::to_vec(row)?)?;
        self.put(b"\n")
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the file, with the `part` under a key that says what kind of job it is of.
    pub fn seal(
        mut self,
        shard: Shard,
        job: Job,
        kind: &str,
        part: impl Serialize,
    ) -> io::Result<()> {
        let contents = BTreeMap::from([(kind, part)]);
        let seal = serde_json::to_vec(&Seal { klotski_shard: VERSION, shard, job, contents })?;
        self.put(&seal[..seal.len() - 1])?;
        writeln!(self.out, "{CHECKSUM}{:016x}\"}}", self.hash.digest())?;
        self.out.flush()
    }
}

/// Checks a whole file, and returns its seal or what is wrong.
pub fn read_seal<C: DeserializeOwned>(input: impl BufRead) -> Result<Seal<C>, String> {
    let mut hash = Xxh3::new();
    // `lines` drops carriage returns, so a copy that passed through Windows is still sound.
    let mut lines =
        input.lines().map(|line| line.map_err(|error| format!("this is no shard file: {error}")));
    while let Some(line) = lines.next().transpose()? {
        let Some(rest) = line.strip_prefix(SEAL) else {
            hash.update(line.as_bytes());
            hash.update(b"\n");
            continue;
        };
        let version = rest.split(',').next().and_then(|digits| digits.parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(format!("the shard file has format {version}, from a later klotski"));
        }
        let (covered, checksum) = line.rsplit_once(CHECKSUM).unwrap_or_default();
        hash.update(covered.as_bytes());
        if checksum != format!("{:016x}\"}}", hash.digest()) {
            return Err(
                "the shard file is damaged: its checksum fails; run that shard again".into()
            );
        }
        if lines.any(|line| !line.is_ok_and(|line| line.is_empty())) {
            return Err(
                "there is more after the shard's last line; give each shard as its own file".into(),
            );
        }
        return serde_json::from_str(&line)
            .map_err(|error| format!("the shard file is damaged: {error}"));
    }
    Err("this is not the output of a finished shard: its last line is missing".into())
}

/// The rows of a file whose seal has been read.
pub fn stored_rows<R: DeserializeOwned>(
    input: impl BufRead,
) -> impl Iterator<Item = io::Result<R>> {
    let lines =
        input.lines().take_while(|line| !line.as_ref().is_ok_and(|line| line.starts_with(SEAL)));
    lines.map(|line| Ok(serde_json::from_str(&line?)?))
}
