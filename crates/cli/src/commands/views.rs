//! `gfxlens views`

use clap::Args;
use gfxlens::MasterListCosts;

use crate::options::InputOptions;
use crate::{Status, print};

/// Lists each section's master lists, with what they cost
#[derive(Args)]
#[command(after_help = "Example:\n  gfxlens views demo --json")]
pub(crate) struct Views {
    #[command(flatten)]
    input: InputOptions,
    /// Only this track, by id or name
    #[arg(long)]
    track: Option<String>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Views {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let courses = self.input.open()?.game()?.courses(self.track.as_deref(), false)?;
        let lists = courses.iter().map(|course| course.master_lists()).collect::<Result<Vec<_>, _>>()?.concat();
        if let ([arena], []) = (&courses[..], &lists[..]) {
            print::remark("note", format_args!("{} has no sections, and so no master lists", arena.name()));
        }
        if self.json {
            print::json(&lists)?;
        } else {
            let header = [
                "track",
                "table",
                "section",
                "direction",
                "list",
                "commands",
                "calls",
                "depth",
                "vertices",
                "triangles",
            ];
            print::table(header, &lists.iter().map(row).collect::<Vec<_>>(), &[1, 3, 4])?;
        }
        Ok(Status::Success)
    }
}

fn row(costs: &MasterListCosts) -> [String; 10] {
    let MasterListCosts { track, table, section, direction, list, commands, calls, depth, vertices, triangles } = costs;
    let cells: [&dyn ToString; 10] =
        [track, table, section, direction, list, commands, calls, depth, vertices, triangles];
    cells.map(ToString::to_string)
}
