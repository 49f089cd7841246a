//! The N64's graphics binary interface: display-list commands, RDP commands and the structures that they point to.
//!
//! ```
//! use gfxlens_gbi::{Command, Microcode};
//!
//! let command = Microcode::F3dex095.decode(0xBF00_0000_0000_0204);
//! assert_eq!(command, Command::triangle([0, 1, 2]));
//! assert_eq!(Microcode::F3dex2.encode(&command), Ok(0x0500_0204_0000_0000));
//! ```
//!
//! [`memory`] has RDRAM and its addresses, and [`macros`] the words of `gbi.h`. This crate runs no command and keeps no state.

#[macro_use]
mod table;

pub mod combiner;
mod command;
mod field;
mod formats;
mod geometry_mode;
pub mod macros;
pub mod memory;
pub mod microcode;
pub mod other_mode;
pub mod rdp;
mod tables;
mod video;
mod walk;

pub use combiner::Combiner;
pub use command::{Command, LookAtAxis, VertexAttribute};
pub use field::Field;
pub use formats::{Light, Matrix, PointLight, Vertex, Viewport};
pub use geometry_mode::GeometryMode;
pub use microcode::{Microcode, ParseMicrocodeError, Unencodable};
pub use other_mode::{ModeHalf, OtherMode};
pub use video::VideoFilters;
pub use walk::{Step, Walk};

/// Bytes in one display-list command, and in one word of an RDP command.
pub const COMMAND_SIZE: usize = 8;
