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

/// The tracks that load, and why the others do not.
#[derive(Debug)]
pub struct Loaded {
    /// In the order of their ids.
    pub courses: Vec<Course>,
    /// A whole message for each other track.
    pub errors: Vec<String>,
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
        let tracks = self.tracks(track)?;
        self.inner.load_all(&tracks, mirror).map(|course| Ok(Course::new(course?))).collect()
    }

    /// Like [`courses`](Self::courses), but fails only if no track loads.
    pub fn courses_that_load(&self, track: Option<&str>, mirror: bool) -> Result<Loaded, Error> {
        let tracks = self.tracks(track)?;
        let (mut courses, mut failures) = (Vec::new(), Vec::new());
        for (track, course) in tracks.iter().zip(self.inner.load_all(&tracks, mirror)) {
            match course {
                Ok(course) => courses.push(Course::new(course)),
                Err(error) => failures.push((&track.name, error)),
            }
        }
        if courses.is_empty() && !failures.is_empty() {
            return Err(failures.swap_remove(0).1.into());
        }
        let errors = failures.iter().map(|(track, error)| format!("{track} does not load: {error}")).collect();
        Ok(Loaded { courses, errors })
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.kind).finish()
    }
}
