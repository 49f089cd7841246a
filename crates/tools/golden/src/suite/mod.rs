//! Which views to test, and where their goldens are.

mod case;
mod cases;
mod coverage;
mod fence;
mod file;
mod init;
mod names;
mod spelling;

use std::path::{Path, PathBuf};

use gfxlens::{Files, InputSpec, Scene, ViewSet};
use serde::Deserialize;

pub(crate) use self::case::{Case, Role};
pub(crate) use self::cases::Cases;
use self::fence::Fence;
pub(crate) use self::fence::ensure_no_link_leads_out;
pub(crate) use self::spelling::in_suite_terms;
use crate::Error;

/// Views, and the folder with their goldens.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The file that describes it, unless code does.
    pub(crate) path: Option<PathBuf>,
    /// What the hash file and the manifest are named after.
    pub(crate) stem: String,
    pub(crate) folder: PathBuf,
    pub(crate) entries: Vec<Entry>,
    /// What code asks for needs none.
    fence: Option<Fence>,
}

/// What is kept of an expected picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Store {
    /// A hash of its pixels, for those who may not commit pictures.
    Hashes,
    /// The picture too, so that a failure can show which pixels changed.
    #[default]
    Png,
}

/// What must stay the same for a view to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Compare {
    /// Its picture, for whoever removes hidden geometry on purpose.
    Pixels,
    /// Its picture, and all that the game could draw or drive on.
    #[default]
    All,
}

/// One element of `views`, which may stand for many.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) name: Option<String>,
    pub(crate) subject: Subject,
    pub(crate) store: Store,
    pub(crate) compare: Compare,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Views(InputSpec, Box<ViewSet>),
    Scene(Box<Scene>),
}

impl Entry {
    fn views(&self) -> Option<(&InputSpec, &ViewSet)> {
        match &self.subject {
            Subject::Views(input, views) => Some((input, views)),
            Subject::Scene(_) => None,
        }
    }
}

impl Suite {
    /// The name of a suite file, unless another is given.
    pub const DEFAULT_FILE: &str = "gfxlens.toml";

    /// Reads a suite file, or the `gfxlens.toml` in a folder. Its inputs are not opened yet.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::load(&file_at(path.as_ref()))
    }

    /// A suite for scenes that code makes, with no file. `name` sets it apart from others that keep goldens in
    /// `folder`.
    pub fn new(name: &str, folder: impl Into<PathBuf>) -> Self {
        Self { path: None, stem: file_stem(name), folder: folder.into(), entries: Vec::new(), fence: None }
    }

    /// Adds a scene, with a PNG for its golden.
    #[must_use]
    pub fn with_scene(mut self, name: &str, scene: Scene) -> Self {
        let (name, subject) = (Some(name.to_owned()), Subject::Scene(Box::new(scene)));
        self.entries.push(Entry { line: 0, name, subject, store: Store::Png, compare: Compare::All });
        self
    }

    /// Says what is compared in each view that it has so far, whatever its file says.
    #[must_use]
    pub fn comparing(mut self, compare: Compare) -> Self {
        for entry in &mut self.entries {
            entry.compare = compare;
        }
        self
    }

    /// Lets the suite's file name a file or folder outside its project. Without this it may read only ROMs, checkouts
    /// and courses there, and write nothing. The project is the Git repository that holds the suite; without one, it is
    /// the working folder if that holds it, or else the suite's own folder.
    #[must_use]
    pub fn allowing(mut self, path: impl AsRef<Path>) -> Self {
        if let Some(fence) = &mut self.fence {
            fence.allow(path.as_ref());
        }
        self
    }

    /// Checks that every input is one that the suite [may read](Self::allowing). [`plan`](Self::plan) does so too.
    pub fn check_inputs(&self) -> Result<(), Error> {
        let (Some(fence), Some(file)) = (&self.fence, &self.path) else { return Ok(()) };
        for entry in &self.entries {
            if let Some((input, views)) = entry.views() {
                fence.check_entry(input, views).map_err(|error| Error::in_file(file, entry.line, error))?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_path(&self, path: &Path) -> Result<(), Error> {
        self.fence.as_ref().map_or(Ok(()), |fence| fence.check(path))
    }

    /// The files of a run, with the suite's own among the inputs.
    pub(crate) fn files(&self) -> Files {
        let files = Files::default();
        if let Some(path) = &self.path {
            files.protect(path);
        }
        files
    }

    /// The suite's file, or else its name.
    pub fn title(&self) -> String {
        self.path.as_ref().map_or_else(|| self.stem.clone(), |path| path.display().to_string())
    }
}

fn file_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(Suite::DEFAULT_FILE) } else { path.to_owned() }
}

fn file_stem(name: &str) -> String {
    gfxlens_scene::text::file_name(&name.to_lowercase())
}
