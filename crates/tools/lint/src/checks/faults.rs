//! What the interpreter and the RDP report by themselves.

use gfxlens::{DiagnosticKind, Recording};
use gfxlens_rdp::FaultKind;
use gfxlens_rsp::Problem;
use gfxlens_scene::Emulation;

use crate::Lint;
use crate::found::Found;

pub(super) fn check(recording: &Recording, found: &mut Found) {
    let Recording { scene, run, .. } = recording;
    for diagnostic in &run.diagnostics {
        let (problem, at) = (diagnostic.problem, recording.cause_at(diagnostic.culprit(run)));
        let lint = lint_of(problem.into());
        match (diagnostic.word, problem) {
            // The check of addresses has said that.
            (Some(_), Problem::Unsupplied { physical, .. }) if physical.is_past_rdram() => {}
            (Some(_), _) => found.command(lint, at, &[], format!("this {problem}")),
            (None, _) => found.command(lint, at, &[], format!("the list {problem}")),
        }
    }
    // The RDP would take seconds over a million commands.
    if run.is_runaway() {
        return;
    }
    for fault in scene.faults(run) {
        let (lint, at) = (lint_of(fault.kind.into()), recording.cause_of(fault.item));
        match (fault.kind, lint) {
            (FaultKind::TextureUnsupplied(read), _) if read.at.is_past_rdram() => {}
            (_, Lint::ColorImage | Lint::ModeHang) => found.state(lint, at, &[], fault.kind.to_string()),
            _ => found.command(lint, at, &[], fault.kind.to_string()),
        }
    }
}

/// A microcode's binary that does not end well. `recording` may be the interpreter's run of the same frame.
pub(crate) fn check_microcode(emulation: &Emulation, recording: &Recording, found: &mut Found) {
    let Some(failure) = &emulation.failure else { return };
    let last = emulation.commands.last();
    let origin = if recording.is_interpreted() {
        let steps = &recording.log.steps;
        let step = steps.iter().find(|step| last.is_some_and(|last| last.at.physical == step.origin.at.physical));
        step.or(steps.first()).map(|step| step.origin)
    } else {
        last.copied()
    };
    if let Some(origin) = origin {
        found.command(lint_of(failure.kind()), recording.cause_at(origin), &[], failure.to_string());
    }
}

fn lint_of(kind: DiagnosticKind) -> Lint {
    match kind {
        DiagnosticKind::CallDepth => Lint::CallDepth,
        DiagnosticKind::MatrixStack => Lint::MatrixStack,
        DiagnosticKind::IgnoredCommand => Lint::IgnoredCommand,
        DiagnosticKind::UnloadedVertex => Lint::UnloadedVertex,
        DiagnosticKind::BadAddress => Lint::BadAddress,
        DiagnosticKind::StackOverflow => Lint::StackOverflow,
        DiagnosticKind::VertexRange => Lint::VertexRange,
        DiagnosticKind::RunawayList => Lint::RunawayList,
        DiagnosticKind::LoadHang => Lint::LoadHang,
        DiagnosticKind::ColorImage => Lint::ColorImage,
        DiagnosticKind::ModeHang => Lint::ModeHang,
        _ => Lint::BadCommand,
    }
}
