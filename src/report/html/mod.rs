use crate::analysis::*;
use crate::puzzle::*;
use std::io::{self, Write};
pub fn puzzle(
    _: &mut dyn Write,
    _: &Puzzle,
    _: Metric,
    _: &Exploration,
    _: &Graph,
    _: &Statistics,
) -> io::Result<()> {
    Ok(())
}
pub fn census(
    _: &mut dyn Write,
    _: &super::json::CensusTitle,
    _: &crate::census::Census,
) -> io::Result<()> {
    Ok(())
}
pub struct CollectionReport;
impl CollectionReport {
    pub fn new(_: Metric) -> Self {
        Self
    }
    pub fn add(&mut self, _: &crate::batch::Entry) {}
    pub fn write(&self, _: &mut dyn Write, _: &crate::batch::Summary) -> io::Result<()> {
        Ok(())
    }
}
