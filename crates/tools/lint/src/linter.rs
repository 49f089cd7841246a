//! Runs the checks over frames, locates what they find, and merges it.

use std::collections::HashSet;

use gfxlens::{Camera, Course, Error, Level, Lists, Recording, Renderer, Scene, Size, ViewSpec};
use gfxlens_gbi::macros::Printer;
use gfxlens_gbi::{COMMAND_SIZE, Command, rdp};
use gfxlens_rsp::Task;
use gfxlens_scene::recording::unculled;
use gfxlens_scene::recording::{Cause, Position};
use indexmap::IndexMap;

use crate::allow::comment_allows;
use crate::checks::Extent;
use crate::found::{CommandId, Raw};
use crate::source_text::SourceText;
use crate::{Allowance, CommandSite, Finding, Lint, Related, Severity, builds, checks, sections};

/// Views are checked this many at a time, which bounds the findings that wait to be merged.
const VIEWS_AT_ONCE: usize = 64;

/// Checks frames and tracks.
#[derive(Debug)]
pub struct Linter {
    allowances: Vec<Allowance>,
    source_text: SourceText,
}

/// Findings with the same key are one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    lint: Lint,
    message: String,
    commands: Vec<CommandId>,
}

#[derive(Default)]
struct Merged {
    findings: IndexMap<Key, Finding>,
    cleared: HashSet<(Lint, CommandId)>,
}

impl Merged {
    fn runs_away(&self) -> bool {
        self.findings.keys().any(|key| key.lint == Lint::RunawayList)
    }

    fn finish(self) -> Vec<Finding> {
        let stands = |key: &Key| !key.commands.iter().any(|&command| self.cleared.contains(&(key.lint, command)));
        let mut findings: Vec<_> =
            self.findings.into_iter().filter(|(key, _)| stands(key)).map(|found| found.1).collect();
        findings.sort_by_key(|finding| finding.lint);
        findings
    }
}

impl Linter {
    /// A linter that passes over what is allowed, by these or by a comment in the source.
    pub fn new(allowances: Vec<Allowance>) -> Self {
        Self { allowances, source_text: SourceText::default() }
    }

    /// Checks one frame. Findings come in the order of [`Lint::ALL`].
    pub fn scene(&self, scene: &Scene) -> Result<Vec<Finding>, Error> {
        Ok(self.frame(scene, Extent::All).finish())
    }

    /// Checks some views of a level, and merges what they have in common. It stops after the first with a
    /// [`Lint::RunawayList`], since each such view takes as long as a run may. A checkout's track also has its build
    /// checked.
    pub fn views(&self, level: &dyn Level, views: &[impl Clone + Into<ViewSpec>]) -> Result<Vec<Finding>, Error> {
        let views: Vec<ViewSpec> = views.iter().cloned().map(Into::into).collect();
        match level.downcast::<Course>().filter(|course| course.build_report().is_of_a_checkout) {
            Some(course) => self.checkout_views(course, &views),
            None => Ok(self.merged(level, &views, Extent::All)?.finish()),
        }
    }

    fn checkout_views(&self, course: &Course, views: &[ViewSpec]) -> Result<Vec<Finding>, Error> {
        let report = course.build_report();
        let mut findings = builds::check(course, &self.source_text);
        findings.retain(|finding| !self.allows_all(finding.lint));
        // Every call into segment 7 then lands amiss, and the findings of that would lead away from the cause.
        if report.has_shifted_lists && !self.allows_all(Lint::Unpackable) {
            findings.sort_by_key(|finding| finding.lint);
            return Ok(findings);
        }
        let mut merged = self.merged(course, views, Extent::OneModeOfAGame)?;
        if merged.findings.keys().any(|key| key.lint.severity() == Severity::Waste) {
            self.keep_loads_needed_elsewhere(course, views, &mut merged)?;
        }
        for mut finding in merged.finish() {
            builds::adapt_advice(&mut finding, report);
            findings.push(finding);
        }
        findings.sort_by_key(|finding| finding.lint);
        Ok(findings)
    }

    /// A load that none of the checked views needs may be needed in another, or in the credits.
    fn keep_loads_needed_elsewhere(
        &self,
        course: &Course,
        checked: &[ViewSpec],
        merged: &mut Merged,
    ) -> Result<(), Error> {
        let mut others = builds::every_use_of_lists(course);
        others.retain(|view| !checked.contains(view));
        let others = self.merged(course, &others, Extent::OneModeOfAGame)?;
        if others.runs_away() {
            merged.findings.retain(|key, _| key.lint.severity() != Severity::Waste);
        }
        merged.cleared.extend(others.cleared);
        Ok(())
    }

    fn merged(&self, level: &dyn Level, views: &[ViewSpec], extent: Extent) -> Result<Merged, Error> {
        let (renderer, mut merged) = (Renderer::cpu(), Merged::default());
        for views in views.chunks(VIEWS_AT_ONCE) {
            let check =
                |_: &Renderer, view: &ViewSpec| level.scene_to_read(view).map(|scene| self.frame(&scene, extent));
            let is_last = |frame: &Result<Merged, Error>| frame.as_ref().ok().is_none_or(Merged::runs_away);
            for (view, frame) in views.iter().zip(renderer.map_until(views, Size::CONSOLE, check, is_last)) {
                let Merged { findings, cleared } = frame?;
                // No console draws any other frame, so the order of its loads means nothing.
                let is_the_games = view.lists == Lists::Usual && !matches!(view.camera, Camera::Map(_));
                for (key, finding) in findings {
                    if is_the_games || key.lint.severity() != Severity::Waste {
                        merged.findings.entry(key).or_insert(finding).views.push(view.camera.name());
                    }
                }
                merged.cleared.extend(cleared);
            }
            if merged.runs_away() {
                break;
            }
        }
        Ok(merged)
    }

    /// Checks every view of a level, and for a track the data that picks among them.
    pub fn level(&self, level: &dyn Level) -> Result<Vec<Finding>, Error> {
        self.level_as(level, &ViewSpec::default())
    }

    /// The same, with all but the camera taken from a view, such as its players.
    pub fn level_as(&self, level: &dyn Level, common: &ViewSpec) -> Result<Vec<Finding>, Error> {
        let cameras = level.every_camera().into_iter();
        let views: Vec<_> = cameras.map(|camera| ViewSpec { camera, ..common.clone() }).collect();
        let mut findings = self.views(level, &views)?;
        if let Some(course) = level.downcast::<Course>() {
            findings.extend(sections::check(course).filter(|finding| !self.allows_all(finding.lint)));
        }
        findings.sort_by_key(|finding| finding.lint);
        Ok(findings)
    }

    fn allows_all(&self, lint: Lint) -> bool {
        self.allowances.iter().any(|allowance| allowance.covers_all(lint))
    }

    fn frame(&self, scene: &Scene, extent: Extent) -> Merged {
        // The RDP finds some faults only when a triangle reaches it.
        let recording = scene.clone().interpreted().record_as(|task| Task { draws_triangles: true, ..unculled(task) });
        let frame = Checked { linter: self, recording };
        let mut found = checks::run(&frame.recording, extent);
        if let Some(emulation) = scene.emulation() {
            checks::faults::check_microcode(emulation, &frame.recording, &mut found);
        }
        let cleared = found.cleared.into_iter().map(|((lint, _), cause)| (lint, frame.id(cause))).collect();
        let mut merged = Merged { cleared, ..Merged::default() };
        for mut raw in found.raw.into_iter().filter(|raw| raw.lint == Lint::RunawayList || !frame.allows(raw)) {
            if raw.lint == Lint::BadAddress
                && let Some(explanation) = raw.at.origin().and_then(|origin| scene.explain_missing(origin))
            {
                raw.message = explanation;
            }
            merged.findings.entry(frame.key(&raw)).or_insert_with(|| frame.finding(&raw));
        }
        merged
    }
}

/// A frame that has been checked.
struct Checked<'a> {
    linter: &'a Linter,
    recording: Recording,
}

impl Checked<'_> {
    fn is_the_games(&self, cause: Cause) -> bool {
        cause.origin().is_some_and(|origin| self.recording.scene.is_own(origin))
    }

    fn id(&self, cause: Cause) -> CommandId {
        if self.is_the_games(cause) { CommandId::Word(cause.word) } else { CommandId::of(cause) }
    }

    fn key(&self, raw: &Raw) -> Key {
        let causes =
            if raw.is_about_state { raw.related.iter().map(|related| related.1).collect() } else { vec![raw.at] };
        let commands = causes.into_iter().map(|cause| self.id(cause)).collect();
        Key { lint: raw.lint, message: raw.message.clone(), commands }
    }

    fn allows(&self, raw: &Raw) -> bool {
        let Linter { allowances, source_text } = self.linter;
        let allows_at = |cause: Cause| {
            let Some(origin) = cause.origin() else { return false };
            let addresses = [origin.at.segmented, self.recording.run.list_of(origin)];
            let source = self.recording.scene.source_line(origin.at.segmented);
            let symbol = source.as_ref().map(|source| source.symbol.as_str());
            allowances.iter().any(|allowance| allowance.covers(raw.lint, addresses, symbol))
                || source.is_some_and(|source| {
                    source_text.with_line(&source, |line, above| comment_allows(raw.lint, line, above))
                })
        };
        self.linter.allows_all(raw.lint) || allows_at(raw.at) || raw.related.iter().any(|&(_, cause)| allows_at(cause))
    }

    /// The command as a macro. Only a texture rectangle needs the words after it for that.
    fn text(&self, cause: Cause) -> String {
        let microcode = cause.microcode;
        let (mut words, mut text) = (vec![cause.word], String::new());
        if let (Position::List(origin), Command::Rdp(rdp::Command::TextureRectangle { .. })) =
            (cause.position, microcode.decode(cause.word))
        {
            let halves = self
                .recording
                .scene
                .rdram()
                .read_or_zero(origin.at.physical.plus(COMMAND_SIZE as u32), 2 * COMMAND_SIZE);
            words.extend(halves.as_chunks().0.iter().map(|&word| u64::from_be_bytes(word)));
        }
        Printer::new(microcode).print(&words, &mut text);
        text
    }

    fn site(&self, cause: Cause) -> CommandSite {
        let (calls, index) = match cause.position {
            Position::List(origin) | Position::Emitted(_, origin) => {
                (self.recording.scene.calls(&self.recording.run, origin), None)
            }
            Position::Stream(index) => (Vec::new(), Some(index)),
        };
        CommandSite {
            word: format!("{:016X}", cause.word),
            text: self.text(cause),
            excerpt: calls.first().and_then(|site| self.linter.source_text.excerpt(site.source.as_ref()?)),
            calls,
            index,
            is_the_games: self.is_the_games(cause),
        }
    }

    fn finding(&self, raw: &Raw) -> Finding {
        Finding {
            lint: raw.lint,
            severity: raw.lint.severity(),
            message: raw.message.clone(),
            track: self.recording.scene.name().map(str::to_owned),
            command: Some(self.site(raw.at)),
            line: None,
            related: raw.related.iter().map(|&(role, cause)| Related { role, command: self.site(cause) }).collect(),
            views: Vec::new(),
        }
    }
}
