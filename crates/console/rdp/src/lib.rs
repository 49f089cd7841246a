//! The RDP up to its pixel pipeline: registers, texture loads and the set-up of primitives.
//!
//! [`run`] gathers a stream of commands into [`Pass`]es of plain buffers, and hands each to a caller who runs the
//! pixel shader over it. This crate knows neither segments nor devices.

mod bits;
mod combiner;
mod drawn;
mod edges;
mod fault;
mod load;
mod memory;
mod mode;
mod pass;
mod primitive;
mod processor;
mod reciprocals;
mod registers;
mod scaling;
mod surface;
mod target;
mod texture_memory;
mod tile;
mod words;
mod work;

pub use drawn::{Drawn, Picture};
pub use fault::{Fault, FaultKind};
pub use load::{Load, LoadKind};
pub use pass::Pass;
pub use processor::{Options, native_size, run};
pub use reciprocals::RECIPROCALS;
pub use target::Target;
pub use texture_memory::TextureMemory;
pub use words::BufferPool;
