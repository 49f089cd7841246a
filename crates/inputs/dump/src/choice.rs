//! Picks the task to draw.

use std::fmt;

use gfxlens_gbi::memory::PhysicalAddr;

use crate::{Condition, Task};

/// The most tasks that a message lists.
const MAX_LISTED: usize = 8;

/// A task, and why it is the one.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// The task.
    pub task: &'a Task,
    /// Why.
    pub merit: Merit,
}

/// Why a task was picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    /// It was asked for.
    Named,
    /// There is no other, or the others make the same commands.
    Only,
    /// The others are in a worse condition.
    MostComplete,
    /// Of those in the best condition, the RSP was given it last.
    LastStarted,
    /// Of those in the best condition, it drew what the VI is showing.
    OnScreen,
}

impl fmt::Display for Merit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Named => "the task that was asked for",
            Self::Only => "the only frame",
            Self::MostComplete => "the most complete task",
            Self::LastStarted => "the task that the RSP was given last",
            Self::OnScreen => "the task whose picture is on screen",
        })
    }
}

/// Why no task was picked. The texts are lists of tasks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ChoiceError {
    #[error(
        "this memory image holds no graphics task (OSTask); say what to run in it with --entry ADDR or --rdp FILE. \
         Any binary file of no known kind counts as memory"
    )]
    NoTask,
    #[error("no graphics task has its header or its list at {0}; choose one of these for --task:{1}")]
    NoSuchTask(PhysicalAddr, String),
    #[error("several graphics tasks are equally fit to draw; choose one with --task ADDR:{0}")]
    Ambiguous(String),
    #[error("no graphics task holds a whole frame; dump again a moment later, or force one with --task ADDR:{0}")]
    NoneWhole(String),
    #[error(
        "this dump holds no microcode that runs, and no version string here names one that gfxlens interprets; give \
         the binary with --ucode-text and --ucode-data, or name a microcode that suits the list with --ucode:{0}"
    )]
    UnknownMicrocode(String),
}

/// What may single a task out.
type Test = (Merit, fn(&Task) -> bool);

fn listed<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> String {
    let mut lines = tasks.into_iter().map(|task| format!("\n  {task}"));
    let text: String = lines.by_ref().take(MAX_LISTED).collect();
    if lines.next().is_some() { text + "\n  and more, which `gfxlens info` lists" } else { text }
}

/// The least is the best. What a condition says of its fault does not count.
fn rank(task: &Task) -> (Condition, bool) {
    let condition = match &task.condition {
        Condition::Faulty(_) => Condition::Faulty(String::new()),
        Condition::Unfinished(_) => Condition::Unfinished(PhysicalAddr::new(0)),
        other => other.clone(),
    };
    (condition, task.is_suspect)
}

/// Picks the task with a header or a list at `wanted`, or else the one that holds a whole frame.
pub fn choose(tasks: &[Task], wanted: Option<PhysicalAddr>) -> Result<Choice<'_>, ChoiceError> {
    let best = tasks.iter().min_by_key(|task| rank(task)).ok_or(ChoiceError::NoTask)?;
    if let Some(wanted) = wanted {
        let named = tasks.iter().filter(|task| task.list == wanted || task.headers.contains(&wanted));
        return match named.min_by_key(|task| rank(task)) {
            Some(task) if task.condition == Condition::UnknownMicrocode => {
                Err(ChoiceError::UnknownMicrocode(listed([task])))
            }
            Some(task) => Ok(Choice { task, merit: Merit::Named }),
            None => Err(ChoiceError::NoSuchTask(wanted, listed(tasks))),
        };
    }
    if !matches!(
        best.condition,
        Condition::Complete | Condition::Unsynced | Condition::OtherLength | Condition::Faulty(_)
    ) {
        let is_unknown = |task: &Task| task.condition == Condition::UnknownMicrocode;
        let error = if tasks.iter().any(is_unknown) { ChoiceError::UnknownMicrocode } else { ChoiceError::NoneWhole };
        return Err(error(listed(tasks)));
    }
    let equals = || tasks.iter().filter(|task| rank(task) == rank(best));
    let is_alone = tasks.iter().all(|task| task.digest == best.digest);
    let tests: [Test; 3] = [
        (if is_alone { Merit::Only } else { Merit::MostComplete }, |_| true),
        (Merit::LastStarted, |task| task.is_last_started),
        (Merit::OnScreen, |task| task.is_on_screen),
    ];
    for (merit, test) in tests {
        let mut passing = equals().filter(|task| test(task));
        if let Some(task) = passing.next()
            && passing.all(|other| other.digest == task.digest)
        {
            return Ok(Choice { task, merit });
        }
    }
    Err(ChoiceError::Ambiguous(listed(equals())))
}
