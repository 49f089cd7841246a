//! An outcome as JUnit XML, which CI systems show test by test.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use gfxlens::Files;

use super::escaped;
use crate::{Outcome, Status, ViewOutcome};

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=";
/// A view that runs a rebuilt track could name hundreds.
const FINDINGS_PER_VIEW: usize = 5;
const LISTS_PER_FINDING: usize = 4;

/// Whether a file starts as [`Outcome::junit`] does.
pub(super) fn is_ours(path: &Path) -> bool {
    Files::default().read_start::<{ START.len() }>(path).is_some_and(|start| start == START.as_bytes())
}

/// Whether a file holds something that is no tool's JUnit report.
pub(super) fn is_other_data(path: &Path) -> bool {
    const ROOM_FOR_A_PROLOGUE: u64 = 1024;
    let mut start = Vec::new();
    // A pipe or a device is not opened, and loses nothing.
    if let Ok((file, _)) = Files::default().open(path, u64::MAX >> 20) {
        let _ = file.take(ROOM_FOR_A_PROLOGUE).read_to_end(&mut start);
    }
    !start.is_empty() && !String::from_utf8_lossy(&start).contains("<testsuite")
}

impl Outcome {
    /// JUnit XML with a test case for each view. A failure holds its causes.
    pub fn junit(&self) -> String {
        let (title, tests) = (escaped(&self.title), self.views.len());
        let errors = self.count(Status::Error);
        let failures = self.views.iter().filter(|view| view.status.is_failure()).count() - errors;
        let time = self.views.iter().map(|view| view.time).sum::<Duration>().as_secs_f64();
        let counts = format!(r#""{title}" tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#);
        let cases: String = self.views.iter().map(|view| self.test_case(&title, view)).collect();
        format!("{START}{counts}>\n<testsuite name={counts}>\n{cases}</testsuite>\n</testsuites>\n")
    }

    fn test_case(&self, title: &str, view: &ViewOutcome) -> String {
        let (name, time) = (escaped(&view.name), view.time.as_secs_f64());
        let start = format!(r#"<testcase classname="{title}" name="{name}" time="{time:.6}""#);
        if !view.status.is_failure() {
            return start + "/>\n";
        }
        let detail = view.detail();
        let mut lines = vec![detail.clone()];
        for finding in view.findings.iter().take(FINDINGS_PER_VIEW).map(|&index| &self.findings[index]) {
            lines.push(finding.summary.clone());
            lines.extend(finding.details(LISTS_PER_FINDING).iter().map(|line| format!("  {line}")));
        }
        let element = if view.status == Status::Error { "error" } else { "failure" };
        let (message, body) = (escaped(detail.lines().next().unwrap_or_default()), escaped(&lines.join("\n")));
        format!("{start}><{element} type=\"{}\" message=\"{message}\">{body}</{element}></testcase>\n", view.status)
    }
}
