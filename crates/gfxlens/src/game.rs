//! An input that holds tracks.

use std::fmt;

use gfxlens_mk64 as mk64;

use crate::script::Script;
use crate::{Course, Error, InputKind};

/// An input with tracks. It loads a track only when asked.
pub struct Game {
    pub(crate) inner: Box<mk64::Game>,
    pub(crate) kind: InputKind,
    /// The track that is meant when none is named, if the input's path or a script implies one.
    pub(crate) implied_track: Option<String>,
}

impl Game {
    pub(crate) fn new(inner: mk64::Game, kind: InputKind) -> Self {
        Self { inner: Box::new(inner), kind, implied_track: None }
    }

    /// Loads a track, given by id (`10`, `0x0A`) or by name in any case and punctuation.
    ///
    /// The default is the track whose folder was opened, or else the first.
    pub fn course(&self, track: Option<&str>, mirror: bool) -> Result<Course, Error> {
        Ok(Course::new(self.inner.load(self.track(track)?, mirror)?))
    }

    fn track(&self, track: Option<&str>) -> Result<&mk64::Track, Error> {
        Ok(match (track.or(self.implied_track.as_deref()), self.inner.tracks().next()) {
            (None, Some(first)) => first,
            (name, _) => self.inner.find_track(name.unwrap_or_default())?,
        })
    }

    pub(crate) fn tracks(&self, track: Option<&str>) -> Result<Vec<&mk64::Track>, Error> {
        let is_one = track.is_some() || self.implied_track.is_some();
        Ok(if is_one { vec![self.track(track)?] } else { self.inner.tracks().collect() })
    }

    /// The level script that loads a track, chosen as for [`course`](Self::course).
    pub fn script(&self, track: Option<&str>) -> Result<Script, Error> {
        Ok(self.inner.script(self.track(track)?)?)
    }

    /// Loads one track if it is given or its folder was opened, and else all of them, in the order of their ids.
    pub fn courses(&self, track: Option<&str>, mirror: bool) -> Result<Vec<Course>, Error> {
        self.each_course(track, mirror)?.map(|(_, course)| course).collect()
    }

    /// Like [`courses`](Self::courses), with each track's name and its own outcome.
    pub fn each_course(
        &self,
        track: Option<&str>,
        mirror: bool,
    ) -> Result<impl Iterator<Item = (&str, Result<Course, Error>)>, Error> {
        let tracks = self.tracks(track)?;
        let courses: Vec<_> = self.inner.load_all(&tracks, mirror).map(|course| Ok(Course::new(course?))).collect();
        Ok(tracks.into_iter().map(|track| track.name.as_str()).zip(courses))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.kind).finish()
    }
}
