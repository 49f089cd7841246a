//! Options that several commands share, so that they mean the same everywhere.

mod input;
mod output;
mod picture;
mod tracks;
mod view;

pub(crate) use self::input::{InputOptions, LoadOptions, OPENING};
pub(crate) use self::output::{ensure_extension, ensure_spared, file_or_default, names_a_folder};
pub(crate) use self::picture::{DeviceOptions, ShowOptions, VideoOptions};
pub(crate) use self::tracks::{AllTracks, OneTrack, load_tracks};
pub(crate) use self::view::{CAMERA_OPTIONS, ViewOptions, number};
