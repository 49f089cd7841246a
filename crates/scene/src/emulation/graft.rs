//! Puts a microcode's RDP commands in place of the interpreter's, and keeps all else that the interpreter knows.

use gfxlens_rsp::{Fate, Log, Run, Submitted};
use gfxlens_rsp_emulator::Execution;

/// Whether the two ran the same commands, so that each of the microcode's items belongs to one of the log's steps.
pub(super) fn follows(log: &Log, execution: &Execution) -> bool {
    log.steps.iter().map(|step| &step.origin.at.physical).eq(&execution.commands)
        && execution.authors.first() != Some(&None)
        && execution.authors.is_sorted()
}

/// The log must [follow](follows) the execution.
pub(super) fn graft(run: &mut Run, log: &mut Log, execution: Execution) {
    let authors = execution.authors;
    run.stream = execution.stream;
    run.origins = authors.iter().flatten().map(|&step| log.steps[step as usize].origin).collect();
    let mut start = 0;
    for (index, step) in (0..).zip(&mut log.steps) {
        let count = authors[start as usize..].iter().take_while(|&&author| author == Some(index)).count();
        step.items = start..start + count as u32;
        share_out(
            &mut log.triangles[step.triangles.start as usize..step.triangles.end as usize],
            start,
            step.items.end,
        );
        start = step.items.end;
    }
}

/// Nothing marks where one triangle of a command ends and the next starts. So each gets as many pieces as the
/// interpreter made of it, and the last that the interpreter sent gets the rest.
fn share_out(triangles: &mut [Submitted], mut start: u32, end: u32) {
    let last_sent = triangles.iter().rposition(|triangle| !triangle.items.is_empty()).unwrap_or(0);
    for (index, triangle) in triangles.iter_mut().enumerate() {
        let own_end = if index >= last_sent { end } else { end.min(start + triangle.items.len() as u32) };
        triangle.items = start..own_end;
        triangle.fate = match triangle.fate {
            _ if own_end > start => Fate::Sent,
            Fate::Sent => Fate::OutOfView,
            fate => fate,
        };
        start = own_end;
    }
}
