//! `gfxlens pack`

use std::path::PathBuf;

use clap::Args;
use gfxlens::{script, write_atomically};

use crate::options::{AllTracks, InputOptions};
use crate::{Status, print};

/// Writes courses into one image in the game's formats, with level scripts; it is data, not a bootable game
#[derive(Args)]
#[command(after_help = "Examples:\n  gfxlens pack course.toml -o course.z64\n  gfxlens render course.z64")]
pub(crate) struct Pack {
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    tracks: AllTracks,
    /// The image to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Prints JSON: how each segment is stored
    #[arg(long)]
    json: bool,
}

impl Pack {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        self.input.ensure_spared_with(None, &self.output)?;
        let courses = self.input.open()?.game()?.courses(self.tracks.only(), false)?;
        let packed = script::pack(&courses)?;
        write_atomically(&self.output, &packed.bytes)?;
        print::notices(&courses);
        for it in &packed.segments {
            if let Some(reason) = &it.reason {
                let remark =
                    format_args!("{}: segment {} is stored unchanged, as {}: {reason}.", it.track, it.segment, it.form);
                print::note(remark);
            }
        }
        if self.json {
            let (size, script_table, segments) = (packed.bytes.len(), packed.script_table, &packed.segments);
            print::json(&serde_json::json!({ "size": size, "script_table": script_table, "segments": segments }))?;
        } else {
            print::written(&self.output);
        }
        Ok(Status::Success)
    }
}
