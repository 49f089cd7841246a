//! An outcome as a page that opens from disk. Its text is written here, and its scripts add the pictures.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gfxlens_page::Page;
use gfxlens_scene::text::counted;
use indexmap::IndexMap;
use serde::Serialize;

use super::{KINDS, escaped, picture};
use crate::pixels::Bounds;
use crate::{Finding, Orphan, Outcome, Status, ViewOutcome};

/// Tells our page from one that must not be replaced.
pub(super) const GENERATOR: &str = r#"<meta name="generator" content="gfxlens">"#;
const LISTS_PER_FINDING: usize = 12;
const MODULES: [&str; 7] = [
    include_str!("slides.js"),
    include_str!("pictures.js"),
    include_str!("read-out.js"),
    include_str!("pane.js"),
    include_str!("viewer.js"),
    include_str!("lists.js"),
    include_str!("main.js"),
];

/// What `slides.js` reads.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    views: Vec<PicturedView<'a>>,
    /// One for each finding.
    close_ups: Vec<Option<&'a str>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PicturedView<'a> {
    name: &'a str,
    is_unseen: bool,
    /// What stands under its thumbnail.
    label: String,
    detail: String,
    bounds: Option<Bounds>,
    causes: &'a [usize],
    /// The kind and the path of each.
    pictures: Vec<(&'static str, String)>,
}

/// Whether the page tells the colours of this kind of picture.
pub(super) fn has_read_out(kind: &str) -> bool {
    matches!(kind, "expected" | "actual")
}

/// A browser lets a page on disk show a PNG file, but not read its colours. It may read those of a PNG that a script
/// brings, so a picture with a read-out is stored as such a script, for `pictures.js`.
pub(super) fn picture_file(kind: &str, png: Vec<u8>) -> Vec<u8> {
    if !has_read_out(kind) {
        return png;
    }
    format!("document.currentScript.dataset.picture = 'data:image/png;base64,{}';\n", BASE64_STANDARD.encode(png))
        .into()
}

impl Outcome {
    /// The report's page, which works only in the folder where the run put its pictures.
    #[doc(hidden)]
    pub fn html(&self) -> String {
        let sections = [
            section("Errors", "errors", self.errors().into_iter().map(error)),
            section("Causes, the likeliest first", "causes", causes(self)),
            section("Views with no picture or cause", "plain", other_views(self)),
            section("Orphans", "plain", self.orphans.iter().map(orphan)),
            section("Notes", "plain", self.notes.iter().map(|note| format!("<li>{}</li>\n", escaped(note)))),
        ];
        let markup = format!(
            include_str!("page.html"),
            generator = GENERATOR,
            title = escaped(&self.title),
            verdict = if self.is_success() { Status::Passed } else { Status::Changed },
            tally = self.tally(),
            sections = sections.concat(),
        );
        let data = Data {
            views: self.views.iter().enumerate().filter(|(_, view)| is_pictured(view)).map(pictured_view).collect(),
            close_ups: self.findings.iter().map(|finding| finding.close_up.as_deref()).collect(),
        };
        Page { markup: &markup, style: include_str!("page.css"), modules: &MODULES }.with_data(&data)
    }
}

fn is_pictured(view: &ViewOutcome) -> bool {
    view.pictured != (false, false)
}

fn pictured_view((index, view): (usize, &ViewOutcome)) -> PicturedView<'_> {
    let (has_expected, has_actual) = view.pictured;
    let kinds = KINDS.into_iter().zip([has_expected, has_actual, has_expected && has_actual]);
    PicturedView {
        name: &view.name,
        is_unseen: view.status == Status::Unseen,
        label: view.difference.map_or_else(|| view.status.to_string(), |it| counted(it.pixels as usize, "pixel")),
        detail: view.detail(),
        bounds: view.difference.map(|difference| difference.bounds),
        causes: &view.findings,
        pictures: kinds.filter(|&(_, exists)| exists).map(|(kind, _)| (kind, picture(index, kind))).collect(),
    }
}

fn section(heading: &str, class: &str, items: impl Iterator<Item = String>) -> String {
    match items.collect::<String>() {
        items if items.is_empty() => items,
        items => format!("<h2>{heading}</h2>\n<ul class=\"{class}\">\n{items}</ul>\n"),
    }
}

fn error((message, views): (&str, Vec<&str>)) -> String {
    format!("<li><pre>{}</pre><p>{}</p></li>\n", escaped(message), escaped(&views.join(", ")))
}

fn orphan(orphan: &Orphan) -> String {
    format!("<li>{}{}</li>\n", escaped(&orphan.name), if orphan.removed { " (pruned)" } else { "" })
}

fn causes(outcome: &Outcome) -> impl Iterator<Item = String> {
    outcome.findings.iter().enumerate().map(|(index, finding)| {
        let has_no_change_to_show = |view: &&ViewOutcome| view.status == Status::Unseen || !is_pictured(view);
        let views = outcome.views.iter().filter(|view| view.findings.contains(&index));
        cause(index, finding, &folded_views(views.filter(has_no_change_to_show)))
    })
}

fn cause(index: usize, finding: &Finding, folded_views: &str) -> String {
    let line = |line: String| {
        let class = match line.chars().next() {
            Some('-') => "removed",
            Some('+') => "added",
            _ => "",
        };
        format!("<pre class=\"{class}\">{}</pre>", escaped(&line))
    };
    format!(
        "<li><button class=\"filter\" title=\"Show only the pictures of this cause\">{}</button>\
         <div class=\"edit\"><p>{}. {}</p>{}</div>{folded_views}</li>\n",
        counted(finding.views.len(), "view"),
        index + 1,
        escaped(&finding.summary),
        finding.details(LISTS_PER_FINDING).into_iter().map(line).collect::<String>(),
    )
}

/// The views that no other part of the page would name.
fn other_views(outcome: &Outcome) -> impl Iterator<Item = String> {
    let views = outcome.views.iter().filter(|view| view.status != Status::Passed && !view.status.is_fault());
    let folded = folded_views(views.filter(|view| !is_pictured(view) && view.findings.is_empty()));
    (!folded.is_empty()).then(|| format!("<li>{folded}</li>\n")).into_iter()
}

/// A line for each thing that happened to these views, which unfolds to their names.
fn folded_views<'a>(views: impl Iterator<Item = &'a ViewOutcome>) -> String {
    let mut by_fate = IndexMap::<_, Vec<_>>::new();
    for view in views {
        let fate = match &view.message {
            Some(message) => format!("{}: {message}", view.status),
            None => view.status.to_string(),
        };
        by_fate.entry(fate).or_default().push(view.name.as_str());
    }
    let fold = |(fate, names): (String, Vec<&str>)| {
        let count = counted(names.len(), "view");
        format!("<details><summary>{count} {}</summary>{}</details>", escaped(&fate), names_by_folder(&names))
    };
    by_fate.into_iter().map(fold).collect()
}

/// Such as `royal_raceway/ 07-n, 07-e`, since a whole game has 1,500 names.
fn names_by_folder(names: &[&str]) -> String {
    let mut folders = IndexMap::<_, Vec<_>>::new();
    for name in names {
        let (folder, rest) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        folders.entry(folder).or_default().push(rest);
    }
    let line = |(folder, names): (&str, Vec<&str>)| {
        format!("<p><b>{}</b> {}</p>", escaped(folder), escaped(&names.join(", ")))
    };
    folders.into_iter().map(line).collect()
}
