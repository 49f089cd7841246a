//! What an input is to the tools: a [`Kind`] that knows its files, and opens them as [`Level`]s.

use std::any::Any;
use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use gfxlens_files::Files;
use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::Rdram;

use crate::{Camera, Contents, Direction, Error, Key, Notes, Options, Scene, Size, Symbols, ViewSet, ViewSpec};

/// The microcode, for the inputs that do not fix it.
pub static UCODE: Key = Key {
    choices: Microcode::all_names,
    ..Key::new::<Microcode>(
        "ucode",
        "NAME",
        "The microcode of a memory image or a model [default: what its content shows, or else f3dex-0.95 for memory]",
    )
};

/// A kind of input. The library keeps a list of them, and asks each in turn.
#[derive(Debug)]
pub struct Kind {
    /// Its name in JSON, such as `memory-image`.
    pub id: &'static str,
    /// What messages call it, such as `a memory image`.
    pub description: &'static str,
    /// The options that it takes, in groups. Any other is refused, but for those of [every picture](crate::view::PICTURE).
    pub keys: &'static [&'static [&'static Key]],
    /// Whether a file or a folder is of this kind, by its content.
    pub recognises: fn(&Candidate) -> Result<bool, Error>,
    /// Opens one that it recognises.
    pub open: fn(Candidate, &Options) -> Result<Opened, Error>,
}

impl Kind {
    /// Every option that it takes.
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.keys.iter().copied().chain([crate::view::PICTURE]).flatten().copied()
    }

    /// Whether it takes an option.
    pub fn takes(&self, key: &Key) -> bool {
        self.keys().any(|taken| taken == key)
    }
}

/// A file or a folder that is to be opened. It is read only if some kind asks.
pub struct Candidate<'a> {
    /// As the user wrote it.
    pub path: &'a Path,
    /// The way to read it, and whatever it names.
    pub files: &'a Files,
    /// What a program has for the input that no option can spell, such as routines of its own.
    pub hooks: &'a dyn Any,
    bytes: OnceCell<Vec<u8>>,
}

impl<'a> Candidate<'a> {
    /// Reads nothing yet.
    pub fn new(path: &'a Path, files: &'a Files, hooks: &'a dyn Any) -> Self {
        Self { path, files, hooks, bytes: OnceCell::new() }
    }

    /// The file's content. A folder has none.
    pub fn bytes(&self) -> Result<&[u8], Error> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(bytes);
        }
        let bytes = if self.path.is_dir() { Vec::new() } else { self.files.read(self.path)? };
        Ok(self.bytes.get_or_init(|| bytes))
    }

    /// The same, to keep.
    pub fn into_bytes(self) -> Result<Vec<u8>, Error> {
        self.bytes()?;
        Ok(self.bytes.into_inner().unwrap_or_default())
    }
}

/// An input that has been opened.
pub enum Opened {
    /// It is one thing to draw, such as a model.
    One(Arc<dyn Level>),
    /// It holds levels that go by name, such as a game's tracks.
    Many(Box<dyn Levels>),
}

/// Something with views: a track, a model, a dump or another game's area.
pub trait Level: Any + Send + Sync {
    /// The frame of a view.
    fn scene(&self, view: &ViewSpec) -> Result<Scene, Error>;

    /// The same for a tool that reads the frame's lists, and does not show it. So it need not fail for lack of a place
    /// to stand, or of anything to see.
    fn scene_to_read(&self, view: &ViewSpec) -> Result<Scene, Error> {
        self.scene(view)
    }

    /// The frame of a view from the camera that its twin has too, for a comparison. `pair` is the earlier level and the
    /// later one, and this is one of them.
    fn scene_in_pair(&self, view: &ViewSpec, _pair: [&dyn Level; 2]) -> Result<Scene, Error> {
        self.scene(view)
    }

    /// A view's frame as version 1 of a hash file has it, if that may be another: with
    /// [plain stand-ins](crate::TextureAsset::mark), and without what release 0.1.0 did not draw.
    fn scene_of_version_1(&self, _view: &ViewSpec) -> Result<Option<Scene>, Error> {
        Ok(None)
    }

    /// All that the game could draw in a view, of which `scene` is the frame.
    fn contents(&self, _view: &ViewSpec, scene: &Scene) -> Result<Contents, Error> {
        Ok(scene.clone().into())
    }

    /// What it has beyond the contents of its views. By default, nothing.
    fn rest(&self) -> Result<Contents, Error> {
        Ok(Scene::of_commands(Rdram::new(), Vec::new()).into())
    }

    /// Cameras for what [`every_camera`](Self::every_camera) leaves unseen, each with a name that suits a file.
    fn further_cameras(&self) -> Vec<(String, Camera)> {
        Vec::new()
    }

    /// The cameras that see all of it between them. By default, one from each of four sides.
    fn every_camera(&self) -> Vec<Camera> {
        Direction::ALL.map(|facing| Camera::Start { facing: Some(facing) }).into()
    }

    /// A name for a view that suits a file, such as `ship/n` in the folder `ship`.
    fn view_name(&self, folder: &str, view: &ViewSpec) -> String {
        match view.camera {
            Camera::Start { facing: None } => format!("{folder}/front"),
            Camera::Orbit { .. } => format!("{folder}/orbit"),
            camera => format!("{folder}/{}", camera.name().trim_start_matches("start-")),
        }
    }

    /// Its names, if it is one of [many](Levels).
    fn title(&self) -> Option<Title> {
        None
    }

    /// The names and lines behind its addresses, if it is source.
    fn symbols(&self) -> Option<&dyn Symbols> {
        None
    }

    /// What holds for the scenes of all its views.
    fn notes(&self) -> Notes {
        Notes::default()
    }
}

impl dyn Level {
    /// The level as its own type, for a tool that is about one kind.
    pub fn downcast<T: Level>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl ViewSpec {
    /// The size of its picture, for planning. A frame that is found in memory may turn out to have another.
    pub fn picture_size(&self, level: &dyn Level) -> Result<Size, Error> {
        let size = match (self.size, self.camera) {
            (None, Camera::Map(_)) => level.scene(self)?.size(),
            (size, _) => size,
        };
        Ok(size.unwrap_or(Size::CONSOLE))
    }
}

impl ViewSet {
    /// The views of a level.
    pub fn views_of(&self, level: &dyn Level) -> Vec<ViewSpec> {
        self.views_among(&level.every_camera())
    }
}

/// The levels of an input that has many. One is loaded only when it is asked for.
pub trait Levels: Any + Send + Sync {
    /// The levels that are meant when none is named: all of them, or the one whose folder was opened.
    fn titles(&self) -> Box<dyn Iterator<Item = Title> + '_>;

    /// The level with a name or an id.
    fn find(&self, name: &str) -> Result<Title, Error>;

    /// Loads levels in order. If they are too much to hold together, the last result is an error and the rest are absent.
    fn load(&self, titles: &[Title], mirror: bool) -> Vec<Result<Arc<dyn Level>, Error>>;
}

/// The names of one of an input's levels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Title {
    /// Its number in the input.
    pub id: u8,
    /// Such as `Toad's Turnpike`.
    pub name: String,
    /// What the input's own files call it, such as `toads_turnpike`. It is not empty.
    pub folder: String,
}

impl Title {
    /// The folder's name, [for a file](crate::text::file_name).
    pub fn file_name(&self) -> String {
        crate::text::file_name(&self.folder)
    }
}
