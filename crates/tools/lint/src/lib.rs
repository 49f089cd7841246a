//! Finds what hangs, garbles or slows a console in display lists that emulators take without complaint.
//!
//! ```
//! use gfxlens::{Input, View};
//! use gfxlens_lint::{Linter, Severity};
//!
//! let course = Input::demo()?.game()?.course(None, false)?;
//! let findings = Linter::new(Vec::new()).views(&course, &[View::default()])?;
//! assert!(findings.iter().all(|finding| finding.severity != Severity::Error));
//! # Ok::<(), gfxlens::Error>(())
//! ```

mod allow;
mod baseline;
mod builds;
mod catalogue;
mod checks;
mod finding;
mod found;
mod linter;
mod sections;
mod source_text;

pub use allow::{Allowance, ParseAllowanceError};
pub use baseline::{Baseline, BaselineError};
pub use catalogue::{Lint, Severity};
pub use finding::{CommandSite, Finding, LineSite, Related};
pub use linter::Linter;
