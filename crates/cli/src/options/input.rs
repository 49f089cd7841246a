//! The input that a command is given, and the views of it.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use gfxlens::{Course, Error, Files, Input, InputSpec, Level, LoadedLevels, Options, Scene, ViewSet, ViewSpec};
use gfxlens_model::keys::WITH;
use gfxlens_scene::Key;
use gfxlens_scene::view::{MIRROR, TRACK};

use super::KeyArgs;
use super::takes::Takes;
use crate::{Status, print};

#[derive(Args)]
pub(crate) struct InputArgs<T: Takes> {
    /// `demo`, a ROM, a checkout of the decompilation, a course.toml, a packed image, a model in C, a memory image or a
    /// save state
    #[arg(value_name = "INPUT", index = 1, required = true)]
    pub(crate) input: Option<PathBuf>,
    /// Further C files of a model
    #[arg(value_name = "MORE.c", index = 2, hide = !T::takes(&WITH))]
    pub(crate) more: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) keys: KeyArgs<T>,
}

impl<T: Takes> InputArgs<T> {
    pub(crate) fn path(&self) -> PathBuf {
        self.input.clone().unwrap_or_default()
    }

    pub(crate) fn open(&self) -> Result<Job, Error> {
        let mut sources = Options::default();
        for source in self.more.iter().chain(&self.keys.options.paths(&WITH)) {
            sources.add(&WITH, source)?;
        }
        let (options, files) = (self.keys.options.clone().merged(&sources), Files::default());
        let views = ViewSet::resolve(&options)?;
        // A view's files are read only when it is drawn.
        for path in views.common.options.all_paths() {
            files.protect(&path);
        }
        let input = InputSpec::new(self.path()).with_options(&options).open(&files)?;
        Ok(Job { files, input, views })
    }
}

/// An opened input. Whatever a command writes goes through `files`, which know what it has read.
pub(crate) struct Job {
    pub(crate) files: Files,
    pub(crate) input: Input,
    pub(crate) views: ViewSet,
}

impl Job {
    /// The one view that the options pick, and its level.
    pub(crate) fn view(&self) -> Result<(Arc<dyn Level>, ViewSpec), Error> {
        Ok((self.input.level(&self.views)?, self.views.single()?))
    }

    /// Its scene. The user hears what they could not know of it.
    pub(crate) fn scene(&self) -> Result<Scene, Error> {
        let (level, view) = self.view()?;
        level.scene(&view).inspect(|scene| print::notes(scene.notes()))
    }

    /// Whether the options pick one frame. Where they name at most a track, some commands take all of its views.
    pub(crate) fn picks_a_frame(&self) -> bool {
        self.picks_a_frame_apart_from(&[])
    }

    /// The same for a command that can apply these options to all views too.
    pub(crate) fn picks_a_frame_apart_from(&self, keys: &[&Key]) -> bool {
        let is_for_all = |key| [&TRACK, &MIRROR].contains(&key) || keys.contains(&key);
        let says_more = self.views.common.options.asked().any(|key| !is_for_all(key));
        !self.input.has_tracks() || says_more || self.views.places_the_camera() && self.views.is_single()
    }

    /// The one track that the options pick, with its notes told.
    pub(crate) fn course(&self) -> Result<Course, Error> {
        self.input.game()?;
        let course = as_course(&self.view()?.0);
        print::notes(&course.notes());
        Ok(course)
    }

    /// The levels that the options pick, by default all, with their notes told. With `keep_going`, those that do not
    /// load are reported, and the status tells of them.
    pub(crate) fn levels(&self, keep_going: bool) -> Result<(LoadedLevels, Status), Error> {
        let loaded = self.input.levels(&self.views.clone().or_all_tracks(), keep_going)?;
        let status = print::errors(&loaded.errors);
        print::notes(&loaded.notes);
        Ok((loaded, status))
    }

    /// The same for a command that is about tracks.
    pub(crate) fn courses(&self, keep_going: bool) -> Result<(Vec<Course>, Status), Error> {
        self.input.game()?;
        let (loaded, status) = self.levels(keep_going)?;
        Ok((loaded.levels.iter().map(as_course).collect(), status))
    }
}

fn as_course(level: &Arc<dyn Level>) -> Course {
    level.downcast::<Course>().expect("a game's levels are courses").clone()
}
