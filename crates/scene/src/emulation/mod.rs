//! A frame as a real microcode runs it, with as much as the interpreter can add.

mod calls;
mod graft;
mod keys;

use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_gbi::rdp::Item;
use gfxlens_gbi::{Microcode, rdp};
use gfxlens_rsp::{Costs, Location, Log, Origin, Problem, Run, Task};
use gfxlens_rsp_emulator::{self as emulator, Binary, Execution, Failure, Write, is_same_to_rdp, os_task};

pub use self::keys::BINARY_KEYS;
use crate::DiagnosticKind;

/// A microcode that can be run.
#[derive(Clone, Debug)]
pub enum Executable {
    /// One that is given apart from the input.
    Binary(Arc<Binary>),
    /// The one that this `OSTask` points at, with the task's own buffers.
    InMemory(os_task::Words),
}

/// What a microcode made of a frame.
#[derive(Debug)]
pub struct Emulation {
    pub(crate) executable: Executable,
    pub(crate) list: PhysicalAddr,
    /// Its RDP commands, with their origins unless it starts commands in a way that cannot be seen.
    pub run: Run,
    /// The display-list commands that it carried out.
    pub commands: Vec<Origin>,
    /// Why it did not end well.
    pub failure: Option<EmulationError>,
    /// Its instructions and transferred words.
    pub work: u64,
    /// The interpreter's steps, if it ran the same commands with no error.
    pub(crate) log: Option<Log>,
    pub(crate) agreement: Agreement,
    /// What the interpreter took the lists for.
    interpreted_as: Option<Microcode>,
    pub(crate) writes: Vec<Write>,
}

/// How the interpreter's run compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Agreement {
    /// It sends the RDP the same.
    Same,
    /// It reads the lists, but sends something else.
    Differs,
    /// It stops at this error.
    Fails(String),
    /// It stops at this command, which it knows and does not model.
    Lacks(Location),
    /// It does not know the microcode.
    NotRun,
}

/// Why a microcode gives no whole frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum EmulationError {
    #[error("the microcode {0}")]
    Failed(Failure),
    #[error("the microcode is {binary}, whose commands are not those of {lists}, for which these lists are built")]
    OtherCommands { binary: String, lists: Microcode },
    #[error(
        "the microcode does not read these lists, which are built for {0}; check that its text and data are of one \
         build, and that it has that microcode's commands"
    )]
    Misreads(Microcode),
}

impl EmulationError {
    /// What kind of diagnostic it makes.
    pub fn kind(&self) -> DiagnosticKind {
        match self {
            Self::Failed(Failure::Hang { .. } | Failure::TooMuchOutput) => DiagnosticKind::RunawayList,
            _ => DiagnosticKind::BadCommand,
        }
    }
}

/// A frame that gfxlens built is known to be for one set of commands.
fn mismatch(executable: &Executable, lists: Microcode) -> Option<EmulationError> {
    let version = executable.version()?;
    let differs = !version.microcode?.reads_lists_of(lists);
    differs.then_some(EmulationError::OtherCommands { binary: version.text, lists })
}

/// Whether a microcode has clearly made something else of a built frame than the interpreter has: it stops before the
/// frame's last command, or it sends no triangle.
fn misreads(executable: &Executable, run: &Run, log: &Log, execution: &Execution) -> bool {
    let has_triangles = |stream: &[Item]| stream.iter().any(|item| matches!(item, Item::Triangle(_)));
    let is_full_sync = |item: &Item| matches!(item.command(), Some(rdp::Command::SyncFull));
    let sends_nothing = has_triangles(&run.stream) && !has_triangles(&execution.stream);
    // A rejecting build reads the lists well, and may still drop all that they draw.
    let reads_well = executable.named_microcode().is_some() && graft::follows(log, execution);
    !execution.stream.iter().rev().any(is_full_sync) || sends_nothing && !reads_well
}

impl Emulation {
    /// `task` is how the interpreter would run the list. `None` if a built frame reads what its input does not supply:
    /// the interpreter says what that is, while a microcode would read zeroes.
    pub(crate) fn of(
        rdram: &Rdram,
        executable: &Executable,
        list: PhysicalAddr,
        task: Option<Task>,
        is_built: bool,
    ) -> Option<Self> {
        let interpreted = task.map(|task| gfxlens_rsp::run_logged(rdram, &Task { keep_going: is_built, ..task }));
        let is_unsupplied =
            |run: &Run| run.diagnostics.iter().any(|it| matches!(it.problem, Problem::Unsupplied { .. }));
        if is_built && interpreted.as_ref().is_some_and(|(run, _)| is_unsupplied(run)) {
            return None;
        }
        let refusal = task.filter(|_| is_built).and_then(|task| mismatch(executable, task.microcode));
        let mut execution = match executable {
            _ if refusal.is_some() => Execution::default(),
            Executable::Binary(binary) => emulator::run(rdram, &emulator::Task::of_binary(binary, list)),
            Executable::InMemory(header) => emulator::run(rdram, &emulator::Task::of_header(*header).with_list(list)),
        };
        let mut failure = refusal.or(execution.failure.map(EmulationError::Failed));
        if let Some(((run, log), task)) = interpreted.as_ref().zip(task)
            && is_built
            && failure.is_none()
            && run.error().is_none()
            && misreads(executable, run, log, &execution)
        {
            failure = Some(EmulationError::Misreads(task.microcode));
        }
        let (work, writes) = (execution.work, std::mem::take(&mut execution.writes));
        let agreement = interpreted.as_ref().map_or(Agreement::NotRun, |(run, _)| agreement(run, &execution));
        let (run, commands, log) = match interpreted {
            Some((mut run, mut log)) if run.error().is_none() && graft::follows(&log, &execution) => {
                graft::graft(&mut run, &mut log, execution);
                run.diagnostics.retain(|it| match it.problem {
                    Problem::ApproximateMicrocode { .. } => false,
                    problem => agreement == Agreement::Same || !is_about_the_model(problem),
                });
                (run, log.steps.iter().map(|step| step.origin).collect(), Some(log))
            }
            _ => {
                let (run, commands) = by_commands(execution, rdram);
                (run, commands, None)
            }
        };
        let (executable, interpreted_as) = (executable.clone(), task.map(|task| task.microcode));
        Some(Self { executable, list, run, commands, failure, work, log, agreement, interpreted_as, writes })
    }

    /// Whether the interpreter runs the same commands, with no error.
    pub fn is_followed(&self) -> bool {
        self.log.is_some()
    }

    /// Whether the interpreter can stand in for it, for another size or for what the camera does not see.
    pub(crate) fn has_interpreter(&self) -> bool {
        matches!(self.agreement, Agreement::Same | Agreement::Differs)
    }

    /// What the user should hear of it at the frame's own size.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let reason = match &self.agreement {
            _ if self.log.is_some() || self.failure.is_some() => None,
            Agreement::NotRun => Some("gfxlens does not interpret this microcode".to_owned()),
            Agreement::Lacks(at) => Some(format!("the interpreter does not model the command at {at}")),
            Agreement::Fails(error) => Some(format!("the interpreter stops at {error}")),
            _ => Some("the microcode takes another way through the lists than the interpreter".to_owned()),
        };
        if let Some(reason) = reason {
            let known = if self.commands.is_empty() { "only the RDP commands" } else { "each RDP command's author" };
            notes.push(format!(
                "{reason}. The picture is the microcode's own, and tools know {known}, but no vertices, matrices, \
                 lights or culled triangles"
            ));
        }
        if let Some(version) = self.executable.version()
            && version.microcode == self.interpreted_as
            && version.microcode.is_some_and(|it| Microcode::exact().any(|exact| exact == it))
            && version.caveat().is_none()
            && self.agreement == Agreement::Differs
            && self.failure.is_none()
        {
            notes.push(format!(
                "the microcode calls itself {}, but sends the RDP other commands than that does; unless it is a \
                 variant, its text and data are not of one build",
                version.text
            ));
        }
        let first_drawn = self.run.stream.iter().position(draws).unwrap_or(usize::MAX);
        if let Some(late) = self.writes.iter().find(|write| write.after_items > first_drawn) {
            notes.push(format!(
                "the microcode writes to RDRAM at {} while the RDP draws, and gfxlens makes that write before the \
                 frame; the picture is wrong if an image or a texture lies there",
                late.at
            ));
        }
        notes
    }
}

fn draws(item: &Item) -> bool {
    matches!(item.command(), None | Some(rdp::Command::FillRectangle { .. }))
}

/// Whether a problem rests on the interpreter's idea of the microcode, and is no fault of the lists.
pub fn is_about_the_model(problem: Problem) -> bool {
    DiagnosticKind::from(problem) == DiagnosticKind::IgnoredCommand
}

fn agreement(run: &Run, execution: &Execution) -> Agreement {
    match run.error() {
        Some(error) if is_about_the_model(error.problem) => return Agreement::Lacks(error.origin.at),
        Some(error) => return Agreement::Fails(error.to_string()),
        None => {}
    }
    let is_same = run.stream.len() == execution.stream.len()
        && run.stream.iter().zip(&execution.stream).all(|(one, other)| is_same_to_rdp(one, other));
    if is_same { Agreement::Same } else { Agreement::Differs }
}

/// A run with no more than the execution itself shows, and its commands.
fn by_commands(execution: Execution, rdram: &Rdram) -> (Run, Vec<Origin>) {
    let (calls, commands) = calls::trace(&execution.commands, rdram);
    // What a microcode sends as it starts counts as its first command's.
    let origin = |author: &Option<u32>| commands.get(author.unwrap_or(0) as usize).copied();
    let origins = execution.authors.iter().filter_map(origin).collect();
    let costs = Costs {
        commands: commands.len() as u32,
        calls: calls.visits().len().saturating_sub(1) as u32,
        depth: calls.visits().iter().map(|visit| visit.depth.into()).max().unwrap_or(0),
        ..Costs::default()
    };
    (Run { origins, calls, costs, ..Run::of_stream(execution.stream) }, commands)
}
