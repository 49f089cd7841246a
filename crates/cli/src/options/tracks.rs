//! The choice of tracks, for the commands that take no view.

use clap::Args;
use gfxlens::{Course, Error, Input, Loaded};

use crate::{Status, print};

#[derive(Args)]
pub(crate) struct OneTrack {
    /// By id or name: 10, 0x0A, toads-turnpike [default: the first]
    #[arg(long)]
    track: Option<String>,
    /// Mirror mode
    #[arg(long)]
    mirror: bool,
}

impl OneTrack {
    /// Loads it, and tells the user what they could not know of it.
    pub(crate) fn load(&self, input: &Input) -> Result<Course, Error> {
        let course = input.game()?.course(self.track.as_deref(), self.mirror)?;
        print::notices(std::slice::from_ref(&course));
        Ok(course)
    }
}

#[derive(Args)]
pub(crate) struct AllTracks {
    /// By id or name: 10, 0x0A, toads-turnpike [default: all]
    #[arg(long)]
    track: Option<String>,
}

impl AllTracks {
    pub(crate) fn only(&self) -> Option<&str> {
        self.track.as_deref()
    }
}

/// Loads one track or all. With `keep_going`, it reports those that do not load, and the status tells of them.
pub(crate) fn load_tracks(
    input: &Input,
    track: Option<&str>,
    mirror: bool,
    keep_going: bool,
) -> Result<(Vec<Course>, Status), Error> {
    if !keep_going {
        return Ok((input.game()?.courses(track, mirror)?, Status::Success));
    }
    let Loaded { courses, errors } = input.game()?.courses_that_load(track, mirror)?;
    Ok((courses, print::errors(&errors)))
}
