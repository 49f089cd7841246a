//! What a run found. Serialised, it is the `--json` output.

use std::fmt;
use std::time::Duration;

use gfxlens::{SegmentedAddr, SourceLine};
use gfxlens_scene::text::as_text;
use serde::Serialize;

use crate::Difference;
use crate::suite::{Case, Role};

/// The result of a test run or a comparison. It [displays](fmt::Display) as a summary; `{:#}` leaves nothing out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The suite, or the two inputs.
    pub title: String,
    /// Every view that was run, in the suite's order. Then comes `TRACK/the-rest` for each level in which something
    /// differs that is in no view, such as a surface or a path, and `TRACK/the-build` for each that is
    /// [broken](Status::Broken).
    pub views: Vec<ViewOutcome>,
    /// The causes of the changed views, the likeliest first.
    pub findings: Vec<Finding>,
    /// Goldens that no view uses. A filtered run cannot tell, and lists none.
    pub orphans: Vec<Orphan>,
    /// What the user should hear once.
    pub notes: Vec<String>,
}

/// How one view fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ViewOutcome {
    /// Such as `royal_raceway/07-n`.
    pub name: String,
    /// The verdict.
    pub status: Status,
    /// For a changed view whose expected picture is at hand.
    pub difference: Option<Difference>,
    /// The cause of an error, or what is missing.
    pub message: Option<String>,
    /// Indices into [`Outcome::findings`], in ascending order.
    pub findings: Vec<usize>,
    /// Whether a report has its expected picture, and its actual one.
    #[serde(skip)]
    pub(crate) pictured: (bool, bool),
    /// Whether it stands for what a level has beyond its views.
    #[serde(skip)]
    pub(crate) is_rest: bool,
    /// How long it took, for JUnit. JSON leaves it out, and so is the same on every run.
    #[serde(skip)]
    pub(crate) time: Duration,
}

/// The verdict on a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is as expected.
    Passed,
    /// Some pixel is not as expected.
    Changed,
    /// Every pixel is as expected, but something changed that the game could draw or drive on.
    Unseen,
    /// It has no golden, or it has one and the input has lost it. In a comparison, only one input has it.
    Missing,
    /// It had no golden, and now has one.
    Created,
    /// It changed, and its golden was replaced.
    Updated,
    /// It cannot be drawn, or its golden cannot be read or written.
    Error,
    /// It stands for a track of a checkout that would not build, or not run as its source reads. No update accepts that.
    Broken,
}

/// One edit, with all the views that it spoils.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of thing changed.
    pub cause: Cause,
    /// A sentence that names the first of the lists.
    pub summary: String,
    /// The lists responsible, the one with the most changed pixels first. A texture may have many.
    pub lists: Vec<Place>,
    /// The edit, as closely as it is known.
    pub excerpts: Vec<Excerpt>,
    /// The views that it spoils, first those whose pixels changed.
    pub views: Vec<String>,
    /// Changed pixels that were drawn with it. With a hash for a golden, all pixels that were drawn with it.
    pub traced_pixels: u64,
    /// If there is a report: a picture in its folder, from a camera aimed at the change, with the change marked.
    pub close_up: Option<String>,
}

/// What kind of thing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A list no longer calls another.
    CallDropped,
    /// A list calls one that it did not.
    CallAdded,
    /// A list calls another in place of one that is still there.
    CallReplaced,
    /// A list makes the same calls in another order, or between other commands.
    CallsReordered,
    /// A list's own commands: its triangles, or the state that it sets.
    Commands,
    /// Vertices that a list loads.
    Vertices,
    /// A texture or palette that a list loads.
    Texels,
    /// A matrix, light or viewport that a list loads.
    Data,
    /// An entry of a section table.
    TableEntry,
    /// How a texture scrolls, or how a list moves.
    Animation,
    /// What mirror mode makes of a list.
    Mirror,
    /// The triangles that karts drive on, or what they are made of.
    Surface,
    /// A driving line.
    Path,
    /// Where actors, item boxes or the banner are.
    Spawn,
    /// Where a race begins.
    Start,
    /// What the game puts around the track's lists: camera, sky and actors.
    Frame,
    /// A function of the game that a track's description stands for, or the packer.
    Code,
    /// Nothing that is known.
    Unknown,
}

/// An address, and the source behind it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    /// As a list would write it; for ready RDP commands, the offset in their file.
    #[serde(serialize_with = "as_text")]
    pub address: SegmentedAddr,
    /// If the input is source.
    pub source: Option<SourceLine>,
}

/// A command, a vertex or a texture, as one side has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Excerpt {
    /// Which side.
    pub side: Side,
    /// Where it is on that side.
    pub place: Place,
    /// What is there.
    pub text: String,
}

/// One of the two things compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The golden, or the first input.
    Expected,
    /// The input as it is now, or the second one.
    Actual,
}

/// A golden that this suite wrote, and that no view uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Orphan {
    /// Its name in the hash file.
    pub name: String,
    /// Whether this run removed it.
    pub removed: bool,
}

impl Outcome {
    pub(crate) fn new(title: String, mut views: Vec<ViewOutcome>, findings: Vec<Finding>, notes: Vec<String>) -> Self {
        // A rest is missing along with the views of its level, and those say enough.
        let some_view_is_missing = views.iter().any(|view| view.status == Status::Missing && !view.is_rest);
        views.retain(|view| match view.status {
            Status::Passed => !view.is_rest,
            Status::Missing => !(view.is_rest && some_view_is_missing),
            _ => true,
        });
        Self { title, views, findings, orphans: Vec::new(), notes }
    }

    /// How many views have a status.
    pub fn count(&self, status: Status) -> usize {
        self.views.iter().filter(|view| view.status == status).count()
    }

    /// Whether every view matches its golden now. Orphans do not count.
    pub fn is_success(&self) -> bool {
        !self.views.iter().any(|view| view.status.is_failure())
    }
}

impl ViewOutcome {
    pub(crate) fn new(name: &str, status: Status) -> Self {
        let (name, time) = (name.to_owned(), Duration::ZERO);
        let (difference, message, findings, pictured, is_rest) = Default::default();
        Self { name, status, difference, message, findings, pictured, is_rest, time }
    }

    pub(crate) fn of_case(case: &Case, status: Status) -> Self {
        Self { is_rest: case.role == Role::Rest, ..Self::new(&case.name, status) }
    }

    pub(crate) fn with_message(self, message: impl ToString) -> Self {
        Self { message: Some(message.to_string()), ..self }
    }

    /// What happened to it, in a phrase.
    pub(crate) fn detail(&self) -> String {
        match (&self.message, self.difference, self.status) {
            (Some(message), ..) => message.clone(),
            (_, Some(difference), _) => difference.to_string(),
            (.., Status::Changed | Status::Updated) => "the hash of its pixels changed".to_owned(),
            (.., Status::Unseen) if self.is_rest => "something changed that is in no view".to_owned(),
            (.., Status::Unseen) => "its pixels are the same, but something changed out of sight".to_owned(),
            (.., status) => status.to_string(),
        }
    }
}

impl Status {
    pub(crate) const ALL: [Self; 8] = [
        Self::Passed,
        Self::Changed,
        Self::Unseen,
        Self::Missing,
        Self::Created,
        Self::Updated,
        Self::Error,
        Self::Broken,
    ];

    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Changed | Self::Unseen | Self::Missing | Self::Error | Self::Broken)
    }

    /// Whether its message is all that there is to say, and may be long.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self, Self::Error | Self::Broken)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["passed", "changed", "unseen", "missing", "created", "updated", "error", "broken"][*self as usize])
    }
}

impl Place {
    /// What a sentence calls the list that is here.
    pub(crate) fn as_a_list(&self) -> String {
        match &self.source {
            Some(source) => source.to_string(),
            None => format!("the list at {}", self.address),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => source.fmt(f),
            None => self.address.fmt(f),
        }
    }
}

/// As a line of a patch.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.side == Side::Expected { "- " } else { "+ " })?;
        match &self.place.source {
            Some(SourceLine { file, line, .. }) => write!(f, "{}:{line}: {}", file.display(), self.text),
            None => write!(f, "{}: {}", self.place.address, self.text),
        }
    }
}
