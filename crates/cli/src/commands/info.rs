//! `gfxlens info`

use clap::Args;
use gfxlens::SourceLine;
use gfxlens::info::{DumpInfo, ModelInfo, PartInfo, TaskInfo, Trace, TrackInfo};
use gfxlens_scene::text::{joined, some_of};

use crate::options::{InputArgs, takes};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens info demo --trace
  gfxlens info model.c
  gfxlens info game.st0
  gfxlens info mk64.z64";

/// Says what an input is, and lists its tracks, a dump's graphics tasks or a model's lists
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Info {
    #[command(flatten)]
    input: InputArgs<takes::Levels>,
    /// Shows each step of the level script, and where the segments come to lie
    #[arg(long)]
    trace: bool,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let job = self.input.open()?;
        let info = job.input.info(&job.views, self.trace)?;
        let status = print::errors(&info.errors);
        if self.json {
            print::json(&info)?;
            return Ok(status);
        }
        let size = info.size.map(|size| format!(", {}", print::counted(size, "byte"))).unwrap_or_default();
        let kind = info.dump.as_ref().map_or(info.description, |dump| &dump.format);
        print::line(format_args!("{}: {kind}{size}", self.input.path().display()))?;
        if let Some(dump) = &info.dump {
            print_dump(dump)?;
        }
        if let Some(model) = &info.model {
            print_model(model)?;
        }
        if let Some(rom) = &info.rom {
            print::line(format_args!(
                "{:?}, game code {:?}, revision {}, {}\ncourse table at {:#X}, texture bank at {:#X}",
                rom.name, rom.game_code, rom.revision, rom.byte_order, rom.course_table, rom.texture_bank
            ))?;
            if let Some(count) = rom.appended_tracks {
                let tracks =
                    if count == 0 { "appended tracks".to_owned() } else { print::counted(count, "appended track") };
                print::line(format_args!(
                    "an OverKart64 ROM with {tracks}, which gfxlens does not read; those below are the game's own"
                ))?;
            }
        }
        if !info.tracks.is_empty() {
            let header = ["id", "track", "sections", "tables", "actors", "segments (number:bytes)"];
            print::line("")?;
            print::table(header, &info.tracks.iter().map(row).collect::<Vec<_>>(), &[1, 3, 5])?;
        }
        for track in &info.tracks {
            if let Some(trace) = &track.trace {
                print_trace(&track.name, trace)?;
            }
        }
        for notice in &info.notices {
            print::note(notice);
        }
        Ok(status)
    }
}

fn print_dump(dump: &DumpInfo) -> std::io::Result<()> {
    let order =
        dump.word_order.as_ref().map_or("nothing shows the word order".to_owned(), |it| format!("{it}-endian words"));
    let video = dump.video_origin.as_ref().map(|origin| format!(", the VI shows {origin}")).unwrap_or_default();
    print::line(format_args!("{order}, {}{video}", print::counted(dump.tasks.len(), "graphics task")))?;
    if let Some(filters) = &dump.video_filters {
        let filters = if filters.is_empty() { "none".to_owned() } else { filters.join(", ") };
        print::line(format_args!("the VI's filters: {filters}"))?;
    }
    if dump.tasks.is_empty() {
        return Ok(());
    }
    print::line("")?;
    let header = ["task", "list", "microcode", "colour images", "condition"];
    print::table(header, &dump.tasks.iter().map(task_row).collect::<Vec<_>>(), &[0, 1, 2, 3, 4])
}

fn task_row(task: &TaskInfo) -> [String; 5] {
    const SHOWN: usize = 4;
    let images = task.images.iter().filter(|image| image.is_picture || !image.is_depth);
    let images: Vec<_> = images.map(|image| format!("{} {}x{}", image.address, image.width, image.height)).collect();
    let marks = [(task.is_last_started, "started last"), (task.is_on_screen, "on screen"), (task.is_chosen, "drawn")];
    let mut condition = vec![task.condition.as_str()];
    condition.extend(marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark));
    let version = task.version.clone().unwrap_or_else(|| "unnamed".to_owned());
    [some_of(&task.headers, SHOWN), task.list.clone(), version, some_of(&images, SHOWN), condition.join("; ")]
}

fn print_model(model: &ModelInfo) -> std::io::Result<()> {
    let triangles = print::counted(model.parts.iter().map(|part| part.triangles).sum(), "triangle");
    print::line(format_args!("{} for {}, {triangles}", print::counted(model.lists, "list"), model.microcode))?;
    if model.parts.is_empty() {
        return Ok(());
    }
    let row = |part: &PartInfo| {
        let names = joined(part.lists.iter().map(|list| &list.symbol), " + ");
        let place = part.lists.last().map(SourceLine::brief);
        let bounds = part.bounds.map(|corners| corners.map(|[x, y, z]| format!("{x:.0},{y:.0},{z:.0}")).join(" to "));
        [
            names,
            place.unwrap_or_default(),
            part.triangles.to_string(),
            bounds.unwrap_or_default(),
            part.state.to_string(),
        ]
    };
    print::line("")?;
    let header = ["drawn without --list", "line", "triangles", "bounds", "starts from"];
    print::table(header, &model.parts.iter().map(row).collect::<Vec<_>>(), &[0, 1, 3, 4])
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
    let TrackInfo { id, name, sections, tables, actors, segments, .. } = track;
    let segments = joined(segments.iter().map(|segment| format!("{}:{}", segment.segment, segment.size)), " ");
    [id.to_string(), name.clone(), sections.to_string(), tables.join(" "), actors.to_string(), segments]
}
