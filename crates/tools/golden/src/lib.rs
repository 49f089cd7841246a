//! Golden-image tests for N64 display lists that say what changed and why.
//!
//! A [`Suite`] names inputs and views, and keeps the expected picture of each. From `cargo test`:
//!
//! ```no_run
//! fn the_course_looks_the_same() -> Result<(), gfxlens_golden::Error> {
//!     gfxlens_golden::Suite::load("tests/gfxlens.toml")?.assert();
//!     Ok(())
//! }
//! ```
//!
//! `GFXLENS_UPDATE=1 cargo test` stores the pictures. [`Suite::plan`] gives full control over a run, and a
//! [`Comparison`] sets two inputs against each other with nothing stored.

mod assert;
mod base_rom;
mod builds;
mod check;
mod comparison;
mod error;
mod explain;
mod format;
mod inventory;
mod outcome;
mod pixels;
mod report;
mod run;
mod store;
mod stored_name;
mod suite;
mod watch;

pub use comparison::{Comparison, compare_pngs, is_png};
pub use error::Error;
pub use outcome::{Cause, Excerpt, Finding, Orphan, Outcome, Place, Side, Status, ViewOutcome};
pub use pixels::{Bounds, Difference};
pub use run::{Options, Plan};
pub use suite::{Compare, Store, Suite};
pub use watch::Watch;
