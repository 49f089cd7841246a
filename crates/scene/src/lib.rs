//! Inputs make scenes, and tools read them. This crate holds what the two have in common, and knows no game or device.
//!
//! | An input | A tool |
//! |---|---|
//! | is a [`Kind`], with a [`Key`] for each of its options | takes [`Options`], and makes a [`ViewSet`] of them |
//! | opens as one [`Level`] or many | asks a level for the [`Scene`] of each [`ViewSpec`] |
//! | builds its frames on a [`Stage`] or with a [`ListBuilder`] | reads a scene's [`Recording`] |

pub mod contents;
mod diagnostic;
mod emulation;
mod error;
mod foreign;
mod input;
mod notes;
mod options;
pub mod recording;
mod scene;
mod size;
mod source_line;
pub mod stage;
mod surfaces;
mod symbols;
pub mod text;
pub mod view;

pub use contents::Contents;
pub use diagnostic::{Diagnostic, DiagnosticKind, Severity, Site};
pub use emulation::{BINARY_KEYS, Emulation, EmulationError, Executable, is_about_the_model};
pub use error::Error;
pub use foreign::Foreign;
pub use input::{Candidate, Kind, Level, Levels, Opened, Title, UCODE};
pub use notes::Notes;
pub use options::{Form, Key, Options};
pub use recording::Recording;
pub use scene::{Commands, Labels, Scene, Target, targets};
pub use size::{Size, SizeError};
pub use source_line::SourceLine;
pub use stage::{ListBuilder, Stage};
pub use surfaces::{Ground, Surface, Surfaces};
pub use symbols::{Object, Symbols, TextureAsset, address_of};
pub use view::{Camera, Direction, Lens, Lists, ViewSet, ViewSpec};
