//! A finding, as it is reported.

use std::fmt;

use gfxlens::{Site, SourceLine};
use gfxlens_mk64::build_report::Correction;
use serde::Serialize;

use crate::{Lint, Severity};

/// One problem, however many views and triangles have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// Its kind.
    pub lint: Lint,
    /// That kind's effect.
    pub severity: Severity,
    /// What is wrong, and what to do.
    pub message: String,
    /// The track's name, if the input has tracks.
    pub track: Option<String>,
    /// The first command at which it shows. A problem with a track's data has none.
    pub command: Option<CommandSite>,
    /// For a problem with a checkout's build, the line to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<LineSite>,
    /// The earlier commands that led to it.
    pub related: Vec<Related>,
    /// The names of the views that have it, such as `07-n`.
    pub views: Vec<String>,
}

/// A command, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CommandSite {
    /// Its word, in hexadecimal.
    pub word: String,
    /// The word as a macro.
    pub text: String,
    /// Its line, if the input is source.
    pub excerpt: Option<String>,
    /// The command, and then each call that led to it, the innermost first. Empty for ready RDP commands.
    pub calls: Vec<Site>,
    /// For ready RDP commands: which of them it is, from 0.
    pub index: Option<usize>,
    /// Whether it is in the list that the game builds for each frame, and so in no file.
    pub is_the_games: bool,
}

/// A line of source that need not be a command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineSite {
    /// Where it is, and in which function or array.
    pub source: SourceLine,
    /// Its text.
    pub excerpt: Option<String>,
    /// The mend, if it is to replace one word.
    pub correction: Option<Correction>,
    /// For edited code, what tells this edit of the function from the next.
    #[serde(skip)]
    pub(crate) code_hash: Option<u32>,
}

/// An earlier command that has a part in a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    /// Its part, such as `combiner set`.
    pub role: &'static str,
    /// The command.
    pub command: CommandSite,
}

/// The place, and the command on a line of its own.
impl fmt::Display for CommandSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.calls.first(), self.index) {
            (Some(site), _) if !self.is_the_games => write!(f, "at {site}")?,
            (_, Some(index)) => write!(f, "at RDP command {index}")?,
            _ => write!(f, "by the game")?,
        }
        write!(f, "\n    | {}", self.excerpt.as_ref().unwrap_or(&self.text))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.lint, self.message)?;
        if let Some(command) = &self.command {
            write!(f, "\n  {command}")?;
            for site in command.calls.iter().skip(1) {
                write!(f, "\n  called from {site}")?;
            }
        }
        if let Some(LineSite { source, excerpt, .. }) = &self.line {
            write!(f, "\n  in {source}")?;
            if let Some(excerpt) = excerpt {
                write!(f, "\n    | {excerpt}")?;
            }
        }
        for Related { role, command } in &self.related {
            write!(f, "\n  {role} {command}")?;
        }
        match (&self.track, &self.views[..]) {
            (None, _) => Ok(()),
            (Some(track), []) => write!(f, "\n  in {track}"),
            (Some(track), [view]) => write!(f, "\n  in {track}, view {view}"),
            (Some(track), [view, others @ ..]) => write!(f, "\n  in {track}, view {view} and {} more", others.len()),
        }
    }
}
