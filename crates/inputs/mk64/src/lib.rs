//! Mario Kart 64's tracks, from a ROM or the decompilation's source to the scene of a view.
//!
//! Each module uses only those before it: `formats`, `segments`, `lists`, `rom`, `description`, `build_report`,
//! `assets`, `decomp` and `custom`, `script`, `course`, `camera`, `frame`, `game`, and then `level`, `pack` and `input`.
//!
//! ```no_run
//! use gfxlens_mk64::{Game, View};
//!
//! let course = Game::from_rom(std::fs::File::open("mk64.z64")?)?.course(Some("Royal Raceway"), false)?;
//! let frame = course.frame(&View::section(3))?;
//! println!("{}: {} lists", frame.viewpoint, frame.roots.0.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod angle;
pub mod assets;
pub mod build_report;
mod camera;
mod course;
pub mod custom;
pub mod decomp;
pub mod description;
pub mod formats;
mod frame;
mod game;
mod hashing;
pub mod input;
mod level;
mod lists;
mod master_lists;
pub mod pack;
pub mod rom;
pub mod script;
pub mod segments;

pub use camera::{Content, Drive, SectionRule, View, ViewError, Viewpoint};
pub use course::{Course, Facts, TooHeavy};
pub use description::{Pass, Track};
pub use frame::{Frame, Reason, Root, Roots};
pub use game::{Game, LoadError, RomTrackError, ScriptOptions};
pub use lists::{ListError, MICROCODE};
pub use master_lists::{FrameCosts, MasterListCosts};
pub use script::MasterList;
