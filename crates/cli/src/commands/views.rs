//! `gfxlens views`

use clap::Args;
use gfxlens::{Costs, Course, FrameCosts, MasterListCosts};
use gfxlens_scene::view::PLAYERS;

use crate::options::{InputArgs, takes};
use crate::{Status, print};

/// Lists each section's master lists, with what they cost
#[derive(Args)]
#[command(after_help = "Examples:\n  gfxlens views demo --json\n  gfxlens views demo --players 4")]
#[command(mut_arg("players", |players| players.help("Gives what each view's whole frame costs, with 1 to 4 players")))]
pub(crate) struct Views {
    #[command(flatten)]
    input: InputArgs<takes::Costs>,
    /// Skips tracks that do not load or have a faulty list, and lists the rest; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Views {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let job = self.input.open()?;
        let (courses, mut status) = job.courses(self.keep_going)?;
        if let Some(players) = job.views.common.options.get(&PLAYERS) {
            let frames = self.gather(&courses, &mut status, |course| course.frame_costs(players))?;
            if self.json {
                print::json(&frames)?;
            } else {
                let header =
                    ["track", "players", "section", "direction", "commands", "calls", "depth", "vertices", "triangles"];
                print::table(header, &frames.iter().map(frame_row).collect::<Vec<_>>(), &[3])?;
            }
            return Ok(status);
        }

        let lists = self.gather(&courses, &mut status, Course::master_lists)?;
        if let [arena] = &courses[..]
            && arena.sections() == 0
        {
            print::note(format_args!("{} has no sections, and so no master lists", arena.name()));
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
        Ok(status)
    }

    /// The rows of all courses.
    fn gather<Row>(
        &self,
        courses: &[Course],
        status: &mut Status,
        rows_of: impl Fn(&Course) -> Result<Vec<Row>, gfxlens::Error>,
    ) -> anyhow::Result<Vec<Row>> {
        let mut rows = Vec::new();
        for course in courses {
            match rows_of(course) {
                Ok(own) => rows.extend(own),
                Err(error) if self.keep_going => *status = print::errors(&[format!("in {}: {error}", course.name())]),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(rows)
    }
}

fn frame_row(FrameCosts { track, players, section, direction, costs }: &FrameCosts) -> [String; 9] {
    let Costs { commands, calls, depth, vertices, triangles } = costs;
    let section = section.map_or("start".to_owned(), |section| section.to_string());
    let cells: [&dyn ToString; 9] = [track, players, &section, direction, commands, calls, depth, vertices, triangles];
    cells.map(ToString::to_string)
}

fn row(costs: &MasterListCosts) -> [String; 10] {
    let MasterListCosts { track, table, section, direction, list, costs, .. } = costs;
    let Costs { commands, calls, depth, vertices, triangles } = costs;
    let cells: [&dyn ToString; 10] =
        [track, table, section, direction, list, commands, calls, depth, vertices, triangles];
    cells.map(ToString::to_string)
}
