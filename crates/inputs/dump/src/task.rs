//! Runs each task's list, to see whether it is whole.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::{COMMAND_SIZE, Command, Microcode, rdp};
use gfxlens_rsp::{self as rsp, Run, Step};
use gfxlens_scene::{Emulation, Executable, Scene, Target, is_about_the_model, targets};

use crate::header::Header;
use crate::{Dump, Overrides, Version, main_target};

/// The most lists that are run in one dump. Double or triple buffering makes two or three.
const MAX_TASKS: usize = 64;
/// No further list is run after this much work in all. A game's frame takes some thousands.
const MAX_WORK: usize = rsp::MAX_WORK as usize;
/// A microcode's instructions that count as one of those.
const INSTRUCTIONS_PER_WORK: usize = 32;
/// Of a microcode that fails, this many commands are searched for blank memory.
const MAX_FAILED_STEPS: usize = 1 << 18;
/// Zero is a command that does nothing, but so many in a row are memory that was never written.
const BLANK_WORDS: usize = 256;
/// A `G_RDPFULLSYNC` and a `G_ENDDL`.
const ENDING_SIZE: usize = 2 * COMMAND_SIZE;

/// A display list that one or more `OSTask` headers hand to the RSP.
#[derive(Clone, Debug)]
pub struct Task {
    /// Where the headers are.
    pub headers: Vec<PhysicalAddr>,
    /// The first command.
    pub list: PhysicalAddr,
    /// What its microcode says of itself.
    pub version: Option<Version>,
    /// What the interpreter takes the list for.
    pub microcode: Option<Microcode>,
    /// The code that draws it, if there is any to try.
    pub executable: Option<Executable>,
    /// Whether it is whole.
    pub condition: Condition,
    /// The colour images that it draws to.
    pub targets: Vec<Target>,
    /// Whether it is the task that the RSP was given last.
    pub is_last_started: bool,
    /// Whether the VI is showing its picture.
    pub is_on_screen: bool,
    /// Whether the interpreter finds a fault in it. A microcode runs through much that is damaged.
    pub(crate) is_suspect: bool,
    /// Of the RDP commands that it makes.
    pub(crate) digest: u64,
}

/// The state of a task's list, from the best to the worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// It draws, waits for the RDP, and ends where its header says.
    Complete,
    /// It draws and ends, but without `G_RDPFULLSYNC`.
    Unsynced,
    /// It draws and ends, but its length is not the one in its header. Some games give a wrong length, but mostly the
    /// list has been written over.
    OtherLength,
    /// Its microcode fails, or without one the interpreter stops. This gives the error.
    Faulty(String),
    /// It runs into blank memory at this address: the CPU was still building it.
    Unfinished(PhysicalAddr),
    /// It ends and draws nothing.
    Empty,
    /// Its microcode is not in memory, and no version string names one that is interpreted.
    UnknownMicrocode,
    /// The lists before it used up the limits.
    NotRun,
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete => f.write_str("complete"),
            Self::Unsynced => f.write_str("ends without G_RDPFULLSYNC"),
            Self::OtherLength => f.write_str("does not end where its header says"),
            Self::Faulty(error) => write!(f, "faulty at {error}"),
            Self::Unfinished(at) => write!(f, "half built, with blank memory from {at} on"),
            Self::Empty => f.write_str("draws nothing"),
            Self::UnknownMicrocode => f.write_str("for a microcode that gfxlens does not interpret"),
            Self::NotRun => f.write_str("not run, because the tasks before it reach the limits"),
        }
    }
}

/// Such as `0x0C4000: list at 0x001000, F3DEX 0.95, complete`.
impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.version.as_ref().map_or("no version string", |version| &version.text);
        write!(f, "{}: list at {}, {version}, {}", self.headers[0], self.list, self.condition)
    }
}

/// Where the first stretch of memory begins that was never written, if the list runs into one.
fn blank_from(steps: &[Step]) -> Option<PhysicalAddr> {
    let blank = steps.split(|step| step.word != 0).find(|zeroes| zeroes.len() >= BLANK_WORDS)?;
    Some(blank[0].origin.at.physical)
}

/// Whether a list whose `G_ENDDL` is at `last` ends where its header says.
fn has_declared_length(rdram: &Rdram, header: &Header, last: PhysicalAddr) -> bool {
    let end = last.get() as usize + COMMAND_SIZE;
    let declared_end = header.list.plus(header.list_size).get() as usize;
    let bytes_before = |at: usize| rdram.read(PhysicalAddr::new(at.checked_sub(ENDING_SIZE)? as u32), ENDING_SIZE).ok();
    // Some programs end a list twice, as Mario Kart 64 does in a race, and count both endings.
    let ends_twice = declared_end == end + ENDING_SIZE && bytes_before(declared_end) == bytes_before(end);
    header.list_size == 0 || declared_end == end || ends_twice
}

fn condition(rdram: &Rdram, run: &Run, steps: &[Step], headers: &[&Header], draws: bool) -> Condition {
    // The task's own list may end in a branch, and then says nothing of its length.
    let last = steps.iter().rfind(|step| step.origin.visit.index() == 0);
    let end = last.filter(|step| step.command() == Command::End).map(|step| step.origin.at.physical);
    let fits = |header: &&Header| end.is_none_or(|at| has_declared_length(rdram, header, at));
    let is_full_sync = |step: &Step| step.command() == Command::Rdp(rdp::Command::SyncFull);
    match (blank_from(steps), run.error()) {
        (Some(at), _) => Condition::Unfinished(at),
        (None, Some(error)) => Condition::Faulty(error.to_string()),
        _ if !draws => Condition::Empty,
        _ if !headers.iter().any(fits) => Condition::OtherLength,
        _ if !steps.iter().rev().any(is_full_sync) => Condition::Unsynced,
        _ => Condition::Complete,
    }
}

impl Dump {
    /// The graphics tasks, in the order of their first headers. `microcode` overrides their own.
    pub fn tasks(&self, microcode: Option<Microcode>) -> Vec<Task> {
        self.tasks_with(&Overrides { microcode, executable: None })
    }

    /// The same with all that the user can say of the microcode.
    pub fn tasks_with(&self, overrides: &Overrides) -> Vec<Task> {
        let mut groups: Vec<Vec<&Header>> = Vec::new();
        for header in &self.headers {
            // A task that has yielded points at saved state in place of its microcode's data, so it may lack a version.
            let is_copy = |other: &&Header| {
                let versions = other.version.as_ref().zip(header.version.as_ref());
                other.list == header.list && versions.is_none_or(|(one, other)| one.microcode == other.microcode)
            };
            match groups.iter_mut().find(|group| group.iter().all(is_copy)) {
                Some(group) => group.push(header),
                None => groups.push(vec![header]),
            }
        }
        let (mut tasks, mut work) = (Vec::new(), 0);
        for headers in &groups {
            let mut task = self.task(headers, overrides);
            if task.microcode.is_none() && task.executable.is_none() {
                task.condition = Condition::UnknownMicrocode;
            } else if tasks.len() < MAX_TASKS && work < MAX_WORK {
                work += self.run(&mut task, headers);
            }
            tasks.push(task);
        }
        tasks
    }

    /// The version string of a list's task, or else one that names the microcode which all tasks have.
    pub(crate) fn version_of(&self, list: PhysicalAddr) -> Option<&Version> {
        let named = || {
            let versions = self.headers.iter().filter_map(|header| Some((header.list, header.version.as_ref()?)));
            versions.filter(|(_, version)| version.microcode.is_some())
        };
        let (_, version) = named().find(|&(own, _)| own == list).or_else(|| {
            named().next().filter(|(_, first)| named().all(|(_, other)| other.microcode == first.microcode))
        })?;
        Some(version)
    }

    fn task(&self, headers: &[&Header], overrides: &Overrides) -> Task {
        let (list, version) = (headers[0].list, headers.iter().find_map(|header| header.version.clone()));
        let has_libultras_copy = [true, false].iter().all(|&it| headers.iter().any(|header| header.is_physical == it));
        Task {
            headers: headers.iter().map(|header| header.at).collect(),
            list,
            microcode: overrides.microcode_or(version.as_ref().and_then(|version| version.microcode)),
            executable: self.executable(headers, overrides),
            version,
            condition: Condition::NotRun,
            targets: Vec::new(),
            is_last_started: self.list_in_rsp.map_or(has_libultras_copy, |started| started == list),
            is_on_screen: false,
            is_suspect: false,
            digest: 0,
        }
    }

    /// Fills in what only running shows, and gives the work that counts against the limit.
    fn run(&self, task: &mut Task, headers: &[&Header]) -> usize {
        let list = SegmentedAddr(task.list.get());
        let mut work = 0;
        if let Some(microcode) = task.microcode {
            let (run, log) = rsp::run_logged(&self.rdram, &rsp::Task { microcode, ..rsp::Task::new(list) });
            work = self.judge(task, headers, &run, &log);
            task.is_suspect = run.error().is_some_and(|error| !is_about_the_model(error.problem));
        }
        // A microcode would only find again that a list is half built, and more slowly.
        if task.executable.is_none() || matches!(task.condition, Condition::Unfinished(_)) {
            return work;
        }
        let scene = self.scene(list, None, task.executable.as_ref());
        let Some(emulation) = scene.as_ref().and_then(Scene::emulation) else {
            if task.microcode.is_none() {
                task.condition = Condition::UnknownMicrocode;
            }
            // It may have hung before it was found to be no microcode.
            return work + gfxlens_rsp_emulator::MAX_WORK as usize / INSTRUCTIONS_PER_WORK / 4;
        };
        work = work.max(self.judge(task, headers, &emulation.run, &self.log_of(emulation)));
        if let Some(failure) = &emulation.failure
            && !matches!(task.condition, Condition::Unfinished(_))
        {
            task.condition = Condition::Faulty(match emulation.commands.last() {
                Some(last) => format!("{}: {failure}", last.at),
                None => format!("its start: {failure}"),
            });
        }
        work + emulation.work as usize / INSTRUCTIONS_PER_WORK
    }

    /// Steps that have only their places and their words.
    fn log_of(&self, emulation: &Emulation) -> rsp::Log {
        let count = if emulation.failure.is_some() { MAX_FAILED_STEPS } else { usize::MAX };
        let step = |&origin: &rsp::Origin| {
            let word = self.rdram.read_array(origin.at.physical).map_or(0, u64::from_be_bytes);
            let (geometry_mode, texture, vertices, triangles, items) = Default::default();
            Step { origin, word, geometry_mode, texture, vertices, triangles, items }
        };
        rsp::Log { steps: emulation.commands.iter().take(count).map(step).collect(), ..rsp::Log::default() }
    }

    /// Fills in what one run shows of a task, and gives its work.
    fn judge(&self, task: &mut Task, headers: &[&Header], run: &Run, log: &rsp::Log) -> usize {
        task.targets = targets(&run.stream);
        task.condition = condition(&self.rdram, run, &log.steps, headers, !task.targets.is_empty());
        let picture = main_target(&task.targets, self.video).zip(self.video);
        task.is_on_screen = picture.is_some_and(|(target, video)| target.holds(video.origin));
        let mut hasher = DefaultHasher::new();
        rdp::encode_stream(&run.stream).hash(&mut hasher);
        task.digest = hasher.finish();
        // A half-built list may run to the limit, and two of them must not keep a third from being run.
        match task.condition {
            Condition::Unfinished(_) => MAX_WORK * 2 / 5,
            _ if run.is_runaway() => MAX_WORK,
            _ => log.steps.len() + log.vertices.len() + run.stream.len(),
        }
    }
}
