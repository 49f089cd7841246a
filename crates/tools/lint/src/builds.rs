//! What a checkout's build asks of a track, and what that means for the advice of other lints.

use gfxlens::{Camera, Course, Lists, SourceLine, ViewSpec};
use gfxlens_mk64::build_report::{BuildFaultKind, BuildReport, Correction};
use gfxlens_mk64::segments::{GEOMETRY_LISTS, TRACK_DATA};

use crate::source_text::SourceText;
use crate::{Finding, LineSite, Lint, Severity};

/// Each fault of the build, and each edited function.
pub(crate) fn check(course: &Course, source_text: &SourceText) -> Vec<Finding> {
    let finding = |lint: Lint, message: &str, source: &SourceLine, correction: Option<Correction>, code_hash| Finding {
        lint,
        severity: lint.severity(),
        message: message.to_owned(),
        track: Some(course.name().to_owned()),
        command: None,
        line: Some(LineSite { source: source.clone(), excerpt: source_text.excerpt(source), correction, code_hash }),
        related: Vec::new(),
        views: Vec::new(),
    };
    let report = course.build_report();
    let faults =
        report.faults.iter().map(|it| finding(lint_of(it.kind), &it.message, &it.line, it.correction.clone(), None));
    let changes =
        report.changed_code.iter().map(|it| finding(Lint::ChangedCode, &it.message, &it.line, None, Some(it.hash)));
    faults.chain(changes).collect()
}

fn lint_of(kind: BuildFaultKind) -> Lint {
    match kind {
        BuildFaultKind::Unpackable => Lint::Unpackable,
        BuildFaultKind::MovedList => Lint::MovedList,
        BuildFaultKind::MovedVertices => Lint::MovedVertices,
        BuildFaultKind::StaleSize => Lint::StaleSize,
        BuildFaultKind::UnlistedTexture => Lint::UnlistedTexture,
    }
}

/// Views that between them run every list that the game calls from its code.
pub(crate) fn every_use_of_lists(course: &Course) -> Vec<ViewSpec> {
    let alone = |name: &String| ViewSpec {
        // Without a camera, a list that draws nothing is refused.
        camera: Camera::Free { eye: [0.0; 3], look_at: [0.0, 0.0, 1.0], section: None },
        lists: Lists::Named(vec![name.clone()]),
        ..ViewSpec::default()
    };
    let lists = course.build_report().other_lists.iter().map(alone);
    course.every_camera().into_iter().map(ViewSpec::from).chain(lists).collect()
}

/// A finding's advice is for lists that may hold any command, and that nothing calls by number.
pub(crate) fn adapt_advice(finding: &mut Finding, report: &BuildReport) {
    let sites = finding.command.iter().chain(finding.related.iter().map(|related| &related.command));
    let addresses: Vec<_> = sites.filter_map(|site| Some(site.calls.first()?.address)).collect();
    let Some(&first) = addresses.first() else { return };
    if finding.severity == Severity::Waste {
        let is_packed = first.segment() == GEOMETRY_LISTS;
        if is_packed {
            finding.message += ": all five commands from gsDPSetTextureImage on, which the packer takes only together";
        }
        if report.numbered_after(first).is_some() {
            let count = if is_packed { "five" } else { "as many" };
            finding.message += &format!(
                ". The game calls later lists by number, so add {count} gsSPEndDisplayList() at this list's end"
            );
        }
    } else if asks_for_a_command(finding.lint) {
        if addresses.iter().any(|address| address.segment() == GEOMETRY_LISTS) {
            finding.message += ". Segment 7 is packed and takes few commands, so make the change in the list's caller, \
                                or in a copy of the list in course_data.c";
        }
        if let Some(name) = report.numbered_after(TRACK_DATA.at(0)) {
            finding.message += &format!(". The game counts on the address of {name}, so lint again if that moves");
        }
    }
}

fn asks_for_a_command(lint: Lint) -> bool {
    matches!(
        lint,
        Lint::MissingPipeSync
            | Lint::MissingTileSync
            | Lint::MissingLoadSync
            | Lint::CombinerInput
            | Lint::PreviousPixel
            | Lint::PaletteMismatch
            | Lint::PrimitiveMode
            | Lint::FogMode
            | Lint::LoadStride
            | Lint::StateLeak
            | Lint::UnsetState
    )
}
