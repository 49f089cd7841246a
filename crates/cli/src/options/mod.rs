//! Options that several commands share, so that they mean the same everywhere.

mod input;
mod keys;
mod keyword;
mod output;
mod picture;
pub(crate) mod takes;

pub(crate) use self::input::{InputArgs, Job};
pub(crate) use self::keys::{CAMERA_OPTIONS, KEYS, KeyArgs};
pub(crate) use self::keyword::{Keyword, Keywords};
pub(crate) use self::output::{ensure_extension, file_or_default, names_a_folder};
pub(crate) use self::picture::{DeviceOptions, ShowOptions};
