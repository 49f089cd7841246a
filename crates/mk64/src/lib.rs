//! Mario Kart 64's tracks, from a ROM or the decompilation's source to a frame's display list in RDRAM.
//!
//! This crate knows no devices, and nothing after it knows the game.

pub mod assets;
pub mod decomp;
pub mod description;
pub mod formats;
pub mod rom;
pub mod segments;
