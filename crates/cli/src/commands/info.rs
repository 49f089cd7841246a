//! `gfxlens info`

use clap::Args;
use gfxlens::TrackInfo;

use crate::options::InputOptions;
use crate::{Status, print};

/// Says what an input is, and lists its tracks and their segments
#[derive(Args)]
#[command(after_help = "Example:\n  gfxlens info mk64.z64")]
pub(crate) struct Info {
    #[command(flatten)]
    input: InputOptions,
    /// Only this track, by id or name
    #[arg(long)]
    track: Option<String>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let info = self.input.open()?.info(self.track.as_deref())?;
        if self.json {
            print::json(&info)?;
            return Ok(Status::Success);
        }
        let size = info.size.map(|size| format!(", {}", print::counted(size, "byte"))).unwrap_or_default();
        print::line(format_args!("{}: {}{size}", self.input.input.display(), info.kind))?;
        if let Some(rom) = &info.rom {
            print::line(format_args!(
                "{:?}, game code {:?}, revision {}, {}\ncourse table at {:#X}, texture bank at {:#X}",
                rom.name, rom.game_code, rom.revision, rom.byte_order, rom.course_table, rom.texture_bank
            ))?;
        }
        if !info.tracks.is_empty() {
            let header = ["id", "track", "sections", "tables", "actors", "segments (number:bytes)"];
            print::line("")?;
            print::table(header, &info.tracks.iter().map(row).collect::<Vec<_>>(), &[1, 3, 5])?;
        }
        info.notices.iter().for_each(|notice| print::remark("note", notice));
        Ok(Status::Success)
    }
}

fn row(track: &TrackInfo) -> [String; 6] {
    let segments: Vec<_> =
        track.segments.iter().map(|segment| format!("{}:{}", segment.segment, segment.size)).collect();
    [
        track.id.to_string(),
        track.name.clone(),
        track.sections.to_string(),
        track.tables.join(" "),
        track.actors.to_string(),
        segments.join(" "),
    ]
}
