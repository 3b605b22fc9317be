//! `shard.json`: what `merge` needs of a shard, beyond its records.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use crate::results::shards;

pub struct ShardJson;

impl RunReport for ShardJson {
    fn file_name(&self) -> &'static str {
        shards::MANIFEST
    }

    fn is_wanted(&self, input: &ReportInput) -> bool {
        input.is_shard()
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        shards::write_manifest(input.run, to)
    }
}
