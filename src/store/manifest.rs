//! The one file that says what a work folder holds.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::job::Job;
use super::segments::{Blob, damaged};
use crate::common::error::Stop;

const MAGIC: &str = "klotski-work";

/// The format that is written. `docs/work-folder.md` says how the earlier ones differ.
pub const VERSION: u32 = 3;
/// Segments have not changed since this format.
const SEGMENT_VERSION: u32 = 1;

/// A state from which the job can go on.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// How far the job had come. It grows, and means the same in every process of a cluster.
    pub generation: u64,
    pub state: Box<RawValue>,
    pub blobs: Vec<Blob>,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// The format in which it was found.
    #[serde(skip)]
    pub version: u32,
    pub job: Job,
    /// Oldest first.
    pub checkpoints: Vec<Checkpoint>,
}

fn first_line(version: u32, body: &[u8]) -> String {
    format!("{MAGIC} {version} {:016x}\n", xxh3_64(body))
}

impl Manifest {
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = serde_json::to_vec(self).expect("the keys are strings");
        [first_line(VERSION, &body).into_bytes(), body].concat()
    }

    pub fn read(path: &Path) -> Result<Self, Stop> {
        let bytes = std::fs::read(path).map_err(|error| Stop::from_io(path, error))?;
        let split = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (head, body) = (String::from_utf8_lossy(&bytes[..split]), &bytes[split..]);
        let version = head.strip_prefix(MAGIC).and_then(|rest| rest.split_whitespace().next());
        if let Some(version) = version.and_then(|text| text.parse::<u32>().ok())
            && version > VERSION
        {
            let cause = format!("the work folder has format {version}, from a later klotski");
            return Err(Stop::work_folder(path, cause));
        }
        let Some(version) = (1..=VERSION).find(|&version| head == first_line(version, body)) else {
            return Err(damaged(path, "the manifest's checksum fails"));
        };
        let manifest =
            serde_json::from_slice(body).map_err(|error| damaged(path, &error.to_string()))?;
        Ok(Self { version, ..manifest })
    }

    /// The line with which the job's segments start.
    pub fn segment_header(&self) -> Vec<u8> {
        first_line(SEGMENT_VERSION, &serde_json::to_vec(&self.job).expect("the keys are strings"))
            .into_bytes()
    }

    pub fn blobs(&self) -> Vec<Blob> {
        self.checkpoints.iter().flat_map(|checkpoint| checkpoint.blobs.iter().copied()).collect()
    }
}
