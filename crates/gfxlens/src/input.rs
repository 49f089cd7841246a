//! Opens an input. Its content decides what it is, never its name.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gfxlens_mk64::decomp::Checkout;
use gfxlens_mk64::rom::{ByteOrder, Rom};
use gfxlens_mk64::{self as mk64, LoadError};

use crate::{Error, Game, InputKind, MemoryImage};

/// Twice the largest cartridge.
const MAX_FILE_MIB: u64 = 128;

/// Something to draw from.
#[derive(Debug)]
pub enum Input {
    /// Tracks: the demo, a ROM or a checkout of the decompilation.
    Game(Game),
    /// A dump of RDRAM.
    Memory(MemoryImage),
}

impl Input {
    /// The original course that is built in.
    pub fn demo() -> Result<Self, Error> {
        let game =
            mk64::Game::from_image(&include_bytes!("../demo/course.bin")[..], include_str!("../demo/course.toml"))?;
        Ok(Self::Game(Game::new(game, InputKind::Demo)))
    }

    /// Opens a ROM, a checkout of the decompilation or a memory image. The path `demo` stands for [the demo](Self::demo).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with_textures(path.as_ref(), None)
    }

    /// Like [`open`](Self::open), with a ROM from which a checkout takes its textures and shared models.
    pub fn open_with_textures(path: &Path, texture_rom: Option<&Path>) -> Result<Self, Error> {
        let is_demo = path.as_os_str() == "demo";
        if !is_demo && (path.is_dir() || is_track_source(path)) {
            let checkout = Checkout::containing(path).ok_or_else(|| Error::NotACheckout(path.to_owned()))?;
            let implied_track = checkout.track_at(path).map(|id| id.to_string());
            let open_rom = |path| Rom::open(read_file(path)?).map_err(|cause| cannot_open(path, cause.into()));
            let game = mk64::Game::from_checkout(checkout, texture_rom.map(open_rom).transpose()?);
            return Ok(Self::Game(Game { implied_track, ..Game::new(game, InputKind::Checkout) }));
        }
        let input = if is_demo { Self::demo() } else { Self::open_file(path) }?;
        if texture_rom.is_some() { Err(Error::NeedlessTextureRom) } else { Ok(input) }
    }

    fn open_file(path: &Path) -> Result<Self, Error> {
        let bytes = read_file(path)?;
        if ByteOrder::of(&bytes).is_none() {
            return MemoryImage::new(bytes).map(Self::Memory);
        }
        let game = mk64::Game::from_rom(bytes).map_err(|cause| cannot_open(path, cause))?;
        Ok(Self::Game(Game::new(game, InputKind::Rom)))
    }

    /// The tracks, if it has any.
    pub fn game(&self) -> Result<&Game, Error> {
        match self {
            Self::Game(game) => Ok(game),
            Self::Memory(_) => Err(Error::NotAGame),
        }
    }

    /// The memory image, if it is one.
    pub fn memory(&self) -> Result<&MemoryImage, Error> {
        match self {
            Self::Game(_) => Err(Error::NotAMemoryImage),
            Self::Memory(memory) => Ok(memory),
        }
    }
}

fn is_track_source(path: &Path) -> bool {
    let is_in_track = Checkout::containing(path).is_some_and(|checkout| checkout.track_at(path).is_some());
    is_in_track && read_file(path).is_ok_and(|bytes| !bytes.contains(&0))
}

fn cannot_open(path: &Path, cause: LoadError) -> Error {
    Error::Open { path: path.to_owned(), cause: Box::new(cause) }
}

/// Reads a whole file, and refuses one past the limit, even if it is a pipe that never ends.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    const LIMIT: u64 = MAX_FILE_MIB << 20;
    let too_large = || Error::FileTooLarge { path: path.to_owned(), limit_mib: MAX_FILE_MIB };
    let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
    let file = File::open(path).map_err(unreadable)?;
    let len = file.metadata().map_err(unreadable)?.len();
    if len > LIMIT {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(len as usize);
    file.take(LIMIT + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > LIMIT { Err(too_large()) } else { Ok(bytes) }
}
