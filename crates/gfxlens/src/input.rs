//! An opened input of any kind, and its levels.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use gfxlens_files::Files;
use gfxlens_mk64::ScriptOptions;
use gfxlens_scene::view::Choice;
use gfxlens_scene::{Candidate, Kind, Level, Opened, Options, Title, ViewSet};
use indexmap::IndexSet;

use crate::kinds::{DEMO_NAME, kind_of, kinds};
use crate::{Course, Error, Game, MemoryImage, Model, Notes};

/// Something to draw from. Its content decides what it is, whatever its extension.
pub struct Input {
    kind: &'static Kind,
    /// The name of its file, without the last extension.
    stem: String,
    opened: Opened,
}

/// What an input is opened with.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// The [options](crate::options) that the command line has.
    pub options: Options,
    /// Level scripts that a program has made, and routines for them to call.
    pub scripts: ScriptOptions,
    /// What reads its files, and so knows not to write over them.
    pub files: Files,
}

/// The levels that load, and why the others do not.
#[non_exhaustive]
pub struct LoadedLevels {
    /// In the input's order.
    pub levels: Vec<Arc<dyn Level>>,
    /// What the user should hear about them.
    pub notes: Notes,
    /// A whole message for each other level.
    pub errors: Vec<String>,
}

impl Input {
    /// The original course that is built in.
    pub fn demo() -> Result<Self, Error> {
        Self::open(DEMO_NAME)
    }

    /// Opens a ROM, a packed image, a checkout of the decompilation, a `course.toml`, a model in C, a memory image or a
    /// save state. The path `demo` stands for [the demo](Self::demo).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path.as_ref(), OpenOptions::default())
    }

    /// Like [`open`](Self::open), with options.
    pub fn open_with(path: &Path, OpenOptions { options, scripts, files }: OpenOptions) -> Result<Self, Error> {
        let candidate = Candidate::new(path, &files, &scripts);
        let kind = kind_of(&candidate)?;
        check(kind, &options)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let input = Self { kind, stem, opened: (kind.open)(candidate, &options)? };
        if scripts.script.is_some() {
            input.game()?;
        }
        Ok(input)
    }

    /// What it is.
    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    /// Whether it holds levels that go by name, and not just one.
    pub fn has_tracks(&self) -> bool {
        matches!(self.opened, Opened::Many(_))
    }

    /// The levels that some views are of, each once. An option among theirs that does not suit the input is refused.
    pub fn titles(&self, views: &ViewSet) -> Result<Vec<Title>, Error> {
        check(self.kind, &views.common.options)?;
        let Opened::Many(levels) = &self.opened else {
            return Ok(vec![Title { id: 0, name: self.stem.clone(), folder: self.stem.clone() }]);
        };
        let titles: IndexSet<_> = match &views.tracks {
            Choice::All => levels.titles().collect(),
            Choice::These(names) if names.is_empty() => levels.titles().take(1).collect(),
            Choice::These(names) => names.iter().map(|name| levels.find(name)).collect::<Result<_, _>>()?,
        };
        Ok(titles.into_iter().collect())
    }

    /// Loads one of its [levels](Self::titles).
    pub fn load(&self, title: &Title, mirror: bool) -> Result<Arc<dyn Level>, Error> {
        self.load_each(std::slice::from_ref(title), mirror).swap_remove(0)
    }

    fn load_each(&self, titles: &[Title], mirror: bool) -> Vec<Result<Arc<dyn Level>, Error>> {
        match &self.opened {
            Opened::One(level) => vec![Ok(level.clone())],
            Opened::Many(levels) => levels.load(titles, mirror),
        }
    }

    /// Loads the level of one view.
    pub fn level(&self, view: &ViewSet) -> Result<Arc<dyn Level>, Error> {
        view.single()?;
        let titles = self.titles(view)?;
        self.load(titles.first().ok_or_else(|| self.is_not("an input with a track in it"))?, view.mirror)
    }

    /// Loads the levels of some views. With `keep_going`, it fails only if none loads.
    pub fn levels(&self, views: &ViewSet, keep_going: bool) -> Result<LoadedLevels, Error> {
        let titles = self.titles(views)?;
        let (mut levels, mut failures) = (Vec::new(), Vec::new());
        for (title, level) in titles.iter().zip(self.load_each(&titles, views.mirror)) {
            match level {
                Ok(level) => levels.push(level),
                Err(error) => failures.push((&title.name, error)),
            }
        }
        if !failures.is_empty() && (levels.is_empty() || !keep_going) {
            return Err(failures.swap_remove(0).1);
        }
        let errors = failures.iter().map(|(name, error)| format!("{name} does not load: {error}")).collect();
        let notes = levels.iter().map(|level| level.notes()).collect();
        Ok(LoadedLevels { levels, notes, errors })
    }

    /// A name for one of its levels that suits a file: the track's, or the input's without `.inc.c` or the like.
    pub fn file_name(&self, level: &dyn Level) -> String {
        match level.title() {
            Some(title) => title.file_name(),
            None => self.stem.strip_suffix(".inc").unwrap_or(&self.stem).to_owned(),
        }
    }

    /// Loads a track of Mario Kart 64, by id (`10`, `0x0A`) or by name in any case and punctuation.
    pub fn course(&self, track: &str) -> Result<Course, Error> {
        self.game()?.course(Some(track), false)
    }

    /// The tracks of Mario Kart 64, if it has any.
    pub fn game(&self) -> Result<&Game, Error> {
        self.downcast().ok_or_else(|| self.is_not("a ROM, a checkout or a course, and so has no tracks"))
    }

    /// The memory image, if it is one.
    pub fn memory(&self) -> Result<&MemoryImage, Error> {
        self.downcast().ok_or_else(|| self.is_not("a memory image"))
    }

    /// The model, if it is one.
    pub fn model(&self) -> Result<&Model, Error> {
        self.downcast().ok_or_else(|| self.is_not("a model in C"))
    }

    fn downcast<T: Any>(&self) -> Option<&T> {
        match &self.opened {
            Opened::One(level) => (&**level as &dyn Any).downcast_ref(),
            Opened::Many(levels) => (&**levels as &dyn Any).downcast_ref(),
        }
    }

    fn is_not(&self, wanted: &str) -> Error {
        Error::Usage(format!("this input is {}; it is not {wanted}", self.kind.description))
    }
}

/// Refuses an option that a kind of input has no use for.
fn check(kind: &Kind, options: &Options) -> Result<(), Error> {
    let Some(key) = options.asked().find(|key| !kind.takes(key)) else { return options.check_together() };
    let takers = kinds().iter().filter(|kind| kind.takes(key) && kind.id != DEMO_NAME);
    let mut takers: Vec<_> = takers.map(|kind| kind.description).collect();
    let last = takers.pop().unwrap_or_default();
    let takers = if takers.is_empty() { last.to_owned() } else { format!("{} or {last}", takers.join(", ")) };
    Err(Error::Usage(format!("{key} does not apply to {}; it is for {takers}", kind.description)))
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.kind.id).finish()
    }
}
