//! `gfxlens info`

use clap::Args;
use gfxlens::{Trace, TrackInfo};

use crate::options::InputOptions;
use crate::{Status, print};

/// Says what an input is, and lists its tracks and their segments
#[derive(Args)]
#[command(after_help = "Examples:\n  gfxlens info mk64.z64\n  gfxlens info mk64.z64 --track 0 --trace")]
pub(crate) struct Info {
    #[command(flatten)]
    input: InputOptions,
    /// Only this track, by id or name
    #[arg(long)]
    track: Option<String>,
    /// Shows each step of the level script, and where the segments come to lie
    #[arg(long)]
    trace: bool,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (input, track) = (self.input.open()?, self.track.as_deref());
        let info = if self.trace { input.info_with_trace(track) } else { input.info(track) }?;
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
        for track in &info.tracks {
            track.trace.iter().try_for_each(|trace| print_trace(&track.name, trace))?;
        }
        info.notices.iter().for_each(|notice| print::remark("note", notice));
        Ok(Status::Success)
    }
}

fn print_trace(track: &str, trace: &Trace) -> std::io::Result<()> {
    print::line(format_args!("\nThe level script of {track}:"))?;
    let steps =
        trace.steps.iter().map(|step| [format!("{:#06X}", step.offset), step.command.clone(), step.effect.clone()]);
    print::table(["offset", "command", "effect"], &steps.collect::<Vec<_>>(), &[0, 1, 2])?;
    print::line("\nIts segments in RDRAM:")?;
    let ranges = trace.memory.iter().map(|range| {
        let [start, end] = [0, range.size].map(|offset| format!("{:#08X}", range.start as usize + offset));
        [range.segment.to_string(), start, end, range.size.to_string()]
    });
    print::table(["segment", "start", "end", "bytes"], &ranges.collect::<Vec<_>>(), &[])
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
