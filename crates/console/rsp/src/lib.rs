//! The display-list interpreter: it walks lists, transforms, lights and clips, and emits RDP commands, each with its
//! origin. But for F3DEX3, they are the words that the real microcode emits.
//!
//! ```
//! use gfxlens_gbi::rdp::Item;
//! use gfxlens_gbi::memory::{Rdram, SegmentedAddr};
//! use gfxlens_rsp::{Task, run};
//!
//! let list = [0xE700_0000_0000_0000_u64, 0xB800_0000_0000_0000];
//! let rdram = Rdram::from_image(list.iter().flat_map(|word| word.to_be_bytes()).collect());
//! assert_eq!(run(&rdram, &Task::new(SegmentedAddr(0))).stream, [Item::Word(list[0])]);
//! ```
//!
//! Unless a quirk names another source, it is what the public disassemblies of F3DEX 0.95, F3DLX 0.95, Fast3D and
//! F3DEX2 show, and what those microcodes do on an emulated RSP. None was measured on a console.
//!
//! This crate knows no files, devices or games.

mod arrays;
mod diagnostic;
pub mod divider;
mod fixed;
mod geometry;
mod interpreter;
mod log;
mod material;
mod memory;
mod origin;
mod output;
mod precision;
mod reciprocal;
mod walker;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{Rdram, SegmentTable, SegmentedAddr};
use gfxlens_gbi::microcode::Pipeline;
use gfxlens_gbi::rdp::{Item, Scale};

pub use diagnostic::{Diagnostic, Problem, Severity};
use log::Logger;
pub use log::{Corner, Fate, LoadedVertex, Log, SLOT_NUMBERS, Shading, Step, Submitted, Transform};
pub use origin::{CallTree, Location, Origin, Visit, VisitId};

/// The most commands, loaded vertices and clipped edges in one run, together. A game's frame takes some thousands.
pub const MAX_WORK: u32 = 1 << 22;
/// The most RDP commands from one run.
pub const MAX_STREAM_ITEMS: usize = 1 << 20;
/// A run is logged this far before it is known to end. Only a list that never does is likely to go further.
const TRIAL_STEPS: usize = 1 << 18;

/// What to run, and how.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// The first command. With all segments at zero, a physical address will do.
    pub entry: SegmentedAddr,
    /// What the list starts in. `G_LOAD_UCODE` may switch to another, so ask an [`Origin`] for that of a command.
    pub microcode: Microcode,
    /// The segment table at the start. The console's is all zero.
    pub segments: SegmentTable,
    /// Draws triangles for another picture size, in wider arithmetic than the console's.
    pub scale: Option<Scale>,
    /// After an error, skips the command (or leaves a list that cannot be read) and goes on.
    pub keep_going: bool,
    /// Whether `G_CULLDL` may end a list.
    pub cull_lists: bool,
    /// What a branch does that depends on a vertex's depth.
    pub depth_branches: DepthBranches,
    /// Whether triangles are clipped, set up and sent to the RDP. That is most of a run's time.
    pub draws_triangles: bool,
}

/// When `G_BRANCH_Z` and `G_BRANCH_W` are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthBranches {
    /// As on the console.
    ByDepth,
    /// Each is run as a call, so that both of its ways are taken.
    BothWays,
    /// Each list passes this many, and takes the next.
    AfterPassing(u32),
}

impl Task {
    /// Runs the list at `entry` as the console runs F3DEX 0.95, and stops at the first error.
    pub fn new(entry: SegmentedAddr) -> Self {
        Self {
            entry,
            microcode: Microcode::default(),
            segments: SegmentTable::default(),
            scale: None,
            keep_going: false,
            cull_lists: true,
            depth_branches: DepthBranches::ByDepth,
            draws_triangles: true,
        }
    }
}

/// What a task did, up to its end or the error that stopped it.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// The commands for the RDP.
    pub stream: Vec<Item>,
    /// For each item of the stream, the command that made it. Empty for [ready commands](Self::of_stream).
    pub origins: Vec<Origin>,
    /// Every visit to a list.
    pub calls: CallTree,
    /// Warnings and errors, in the order of their first occurrence.
    pub diagnostics: Vec<Diagnostic>,
    /// What it asked of the RSP.
    pub costs: Costs,
}

/// Totals over a list and all that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Costs {
    /// Commands run, each call and each end among them.
    pub commands: u32,
    /// `G_DL` commands, calls and branches alike.
    pub calls: u32,
    /// The deepest nesting; 1 for a list that calls none.
    pub depth: u32,
    /// Vertices loaded.
    pub vertices: u32,
    /// Triangles asked for, seen or not.
    pub triangles: u32,
}

impl Run {
    /// Stands for RDP commands that come from no list.
    pub fn of_stream(stream: Vec<Item>) -> Self {
        Self { stream, ..Self::default() }
    }

    /// The first error. Without [`Task::keep_going`] it is the only one, and it stopped the run.
    pub fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Whether it was stopped at [`MAX_WORK`] or [`MAX_STREAM_ITEMS`], as lists are that loop or fan out without end.
    pub fn is_runaway(&self) -> bool {
        self.diagnostics.iter().any(|it| matches!(it.problem, Problem::TooMuchWork | Problem::TooMuchOutput))
    }

    /// The address of the list that a command is in.
    pub fn list_of(&self, command: Origin) -> SegmentedAddr {
        self.calls[command.visit].list.segmented
    }
}

/// Runs a display list.
pub fn run(rdram: &Rdram, task: &Task) -> Run {
    run_with(rdram, task, None)
}

/// Runs a display list, and logs each step. Of a [runaway](Run::is_runaway), the log has only the start.
pub fn run_logged(rdram: &Rdram, task: &Task) -> (Run, Log) {
    let mut logger = Logger::new(task, TRIAL_STEPS);
    let run = run_with(rdram, task, Some(&mut logger));
    if !logger.is_full() || run.is_runaway() {
        return (run, logger.log);
    }
    drop(run);
    logger = Logger::new(task, usize::MAX);
    (run_with(rdram, task, Some(&mut logger)), logger.log)
}

fn run_with(rdram: &Rdram, task: &Task, logger: Option<&mut Logger>) -> Run {
    // `G_LOAD_UCODE` never leads from one pipeline to the other.
    match (task.scale, task.microcode.row().pipeline) {
        (None, Pipeline::Fast3d) => interpreter::run(rdram, task, precision::Fast3d, logger),
        (None, Pipeline::F3dex2) => interpreter::run(rdram, task, precision::F3dex2, logger),
        (Some(scale), _) => interpreter::run(rdram, task, precision::Wide(scale), logger),
    }
}
