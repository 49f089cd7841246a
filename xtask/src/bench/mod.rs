//! The benchmark, in parts that can be run alone.

mod frames;

use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Part {
    /// A frame on every device
    Frames,
}

/// Runs `parts`, or all of them if none is named.
pub(crate) fn run(parts: &[Part]) -> anyhow::Result<()> {
    for part in if parts.is_empty() { Part::value_variants() } else { parts } {
        match part {
            Part::Frames => frames::run()?,
        }
    }
    Ok(())
}
