//! An outcome for the terminal.

use std::fmt;

use gfxlens_scene::text::{counted, some_of};
use indexmap::IndexMap;

use crate::{Finding, Outcome, Status};

/// How much of each long list is shown, unless all is asked for.
#[derive(Clone, Copy)]
struct Limits {
    views: usize,
    findings: usize,
    names: usize,
}

const BRIEF: Limits = Limits { views: 40, findings: 10, names: 4 };
const FULL: Limits = Limits { views: usize::MAX, findings: usize::MAX, names: usize::MAX };

/// Any lines after the first are indented.
fn indented(text: &str) -> String {
    text.replace('\n', "\n  ")
}

impl Finding {
    /// The lines below the summary, but for the views.
    pub(super) fn details(&self, names: usize) -> Vec<String> {
        let others = self.lists.get(1..).filter(|others| !others.is_empty());
        let others = others.map(|others| format!("also in {}", some_of(others, names)));
        self.excerpts.iter().map(ToString::to_string).chain(others).collect()
    }
}

impl Outcome {
    /// Such as `64 views: 60 passed, 4 changed`.
    pub(super) fn tally(&self) -> String {
        let part = |(status, count)| match status {
            Status::Error => counted(count, "error"),
            _ => format!("{count} {status}"),
        };
        let counts = Status::ALL.map(|status| (status, self.count(status))).into_iter().filter(|&(_, count)| count > 0);
        format!("{}: {}", counted(self.views.len(), "view"), counts.map(part).collect::<Vec<_>>().join(", "))
    }

    /// Each error once, with the views that have it.
    pub(super) fn errors(&self) -> Vec<(&str, Vec<&str>)> {
        let mut errors = IndexMap::<_, Vec<_>>::new();
        for view in self.views.iter().filter(|view| view.status.is_fault()) {
            errors.entry(view.message.as_deref().unwrap_or_default()).or_default().push(view.name.as_str());
        }
        errors.into_iter().collect()
    }
}

/// Writes the first `limit` items, and then how many more there are.
fn lines<T>(
    f: &mut fmt::Formatter<'_>,
    items: &[T],
    limit: usize,
    mut write: impl FnMut(&mut fmt::Formatter<'_>, usize, &T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.iter().take(limit).enumerate() {
        write(f, index, item)?;
    }
    if items.len() > limit {
        writeln!(f, "... and {} more", items.len() - limit)?;
    }
    if items.is_empty() { Ok(()) } else { writeln!(f) }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = if f.alternate() { FULL } else { BRIEF };
        let is_told = |status| matches!(status, Status::Changed | Status::Unseen | Status::Missing | Status::Updated);
        let mut views: Vec<_> = self.views.iter().filter(|view| is_told(view.status)).collect();
        views.sort_by_key(|view| (view.status == Status::Unseen, view.status == Status::Missing));
        // One edit is out of sight in many views, and its cause names them.
        let shown = views.partition_point(|view| view.status != Status::Unseen).saturating_add(limits.names);
        let limit = limits.views.min(shown);
        lines(f, &views, limit, |f, _, view| writeln!(f, "{} {}: {}", view.status, view.name, view.detail()))?;

        lines(f, &self.findings, limits.findings, |f, index, finding| {
            writeln!(f, "cause {}: {}", index + 1, finding.summary)?;
            for line in finding.details(limits.names) {
                writeln!(f, "  {line}")?;
            }
            writeln!(f, "  in {}: {}", counted(finding.views.len(), "view"), some_of(&finding.views, limits.names))
        })?;
        lines(f, &self.errors(), limits.findings, |f, _, (message, views)| {
            writeln!(f, "error in {}:\n  {}", some_of(views, limits.names), indented(message))
        })?;
        lines(f, &self.orphans, limits.views, |f, _, orphan| match orphan.removed {
            true => writeln!(f, "pruned {}", orphan.name),
            false => writeln!(f, "orphan {}: no view uses it", orphan.name),
        })?;
        f.write_str(&self.tally())
    }
}
