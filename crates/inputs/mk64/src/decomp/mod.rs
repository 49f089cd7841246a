//! Reads a checkout of the decompilation, with no compiler, build or ROM.
//!
//! ```no_run
//! use gfxlens_mk64::{Course, decomp::Checkout, description::built_in};
//!
//! let checkout = Checkout::containing("mk64/courses".as_ref(), &Default::default()).expect("a checkout");
//! let track = built_in(0).expect("Mario Raceway");
//! let linked = checkout.load(track, None)?;
//! let course = Course::from_assets(&linked.assets, track, false)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
mod checks;
mod compile;
mod lists;
mod metadata;
mod rom_textures;
mod stand_in;
mod symbols;
mod textures;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gfxlens_c_source::MAX_TEXTURE_BYTES;
use gfxlens_files::Files;
use gfxlens_files::paths::{is_same, resolve};

use self::catalogue::Catalogue;
pub use self::checks::Tables;
use self::checks::{BuildChecks, BuiltTrack, CodeFiles};
use self::symbols::SourceMap;
use self::tree::Tree;
use crate::assets::Assets;
use crate::description::{Track, built_in_folders};
use crate::formats::ROM_ALIGNMENT;
use crate::rom::Rom;
use crate::segments::{GEOMETRY_LISTS, OFFSETS, SHARED, TRACK_DATA};

const COURSES: &str = "courses";

/// A checkout of the decompilation. Opening one reads no file.
pub struct Checkout {
    tree: Tree,
    catalogue: OnceLock<Catalogue>,
    code: CodeFiles,
    tables: Tables,
}

/// What a path in a checkout stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// It is the top folder, or `courses`.
    All,
    /// It is the folder of the track with this id, or one of the four files that are compiled there.
    Track(u8),
}

/// One track, compiled and linked.
pub struct Linked {
    /// What [`Course::from_assets`](crate::Course::from_assets) takes. Its notes say whether stand-ins are in use.
    pub assets: Assets,
    /// Where the textures came from.
    pub textures: TextureCounts,
}

/// How many of a track's textures and palettes came from each source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureCounts {
    /// Read from the ROM.
    pub rom: usize,
    /// Converted from PNG files in the checkout.
    pub png: usize,
    /// Made up.
    pub stand_in: usize,
}

/// Why a track cannot be read from a checkout.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DecompError {
    #[error(transparent)]
    Source(#[from] gfxlens_c_source::Error),
    #[error(transparent)]
    File(#[from] gfxlens_files::Error),
    #[error(
        "{} is no folder that the checkout at {} is built from; give the checkout, its `courses` or a track's own \
         folder in that. To try a copy of a track, make it in a copy of the checkout", path.display(), root.display()
    )]
    OtherFolder { path: PathBuf, root: PathBuf },
    #[error("{} leads outside the checkout, so it is not read; put a copy in its place", .0.display())]
    Outside(PathBuf),
    #[error(
        "{} is missing, and the track needs what it lists; restore it, or add it to the sparse checkout", .0.display()
    )]
    MissingList(PathBuf),
    #[error(
        "no list in {} has the texture at ROM offset {rom_offset:#X}, which the track's actors use; restore \
         assets.json and the .json files in assets/ and assets/courses/", root.display()
    )]
    Unlisted { root: PathBuf, rom_offset: u32 },
    #[error("{} is not a valid list of assets: {cause}", path.display())]
    AssetList { path: PathBuf, cause: serde_json::Error },
    #[error("{0}; save it again, or delete it to get a stand-in")]
    Png(gfxlens_c_source::Problem),
    #[error(
        "{} is {width}x{height}, which makes {found:#X} bytes of texture, but the course has {expected:#X} for it; \
         resize the picture, or correct the size in the course's texture list or asset list", path.display()
    )]
    PngSize { path: PathBuf, width: u32, height: u32, found: u64, expected: u32 },
    #[error(
        "{}: texture {number} in the list, of {size:#X} bytes, is too much; the limits are {} textures, {:#X} bytes \
         each and {:#X} in all", path.display(), textures::MAX_TEXTURES, MAX_TEXTURE_BYTES, textures::MAX_BYTES
    )]
    TextureList { path: PathBuf, number: usize, size: u32 },
}

impl Checkout {
    /// The checkout that `path` is, or lies in: the nearest folder with a retail track's source under `courses/`.
    pub fn containing(path: &Path, files: &Files) -> Option<Self> {
        let is_root = |folder: &&Path| {
            let courses = folder.join(COURSES);
            courses.is_dir() && built_in_folders().any(|dir| courses.join(dir).join(compile::DATA_FILE).is_file())
        };
        if !path.exists() {
            return None;
        }
        let resolved = resolve(path);
        let root = resolved.ancestors().find(is_root)?;
        // Messages show paths as the user spelt them, where that spelling leads to the root.
        let as_given = path.ancestors().find(|folder| resolve(folder) == root);
        Some(Self {
            tree: Tree::new(as_given.unwrap_or(root), files),
            catalogue: OnceLock::new(),
            code: CodeFiles::default(),
            tables: Tables::RETAIL,
        })
    }

    /// The top folder.
    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// What a file or a folder in the checkout stands for. A copy under another name is none of what the build reads, so
    /// it stands for nothing.
    pub fn part_at(&self, path: &Path) -> Option<Part> {
        let courses = self.root().join(COURSES);
        // The empty path is the working folder.
        if is_same(&self.root().join("."), path) || is_same(&courses, path) {
            return Some(Part::All);
        }
        let is_of = |folder: PathBuf| {
            is_same(&folder, path)
                || path.is_file() && compile::TRACK_FILES.iter().any(|file| is_same(&folder.join(file), path))
        };
        built_in_folders().position(|dir| is_of(courses.join(dir))).map(|id| Part::Track(id as u8))
    }

    /// Compiles a track. Each texture comes from its PNG in the checkout, else from `rom`, else it is a stand-in.
    pub fn load(&self, track: &Track, rom: Option<&Rom>) -> Result<Linked, DecompError> {
        let (compiled, checks) = rayon::join(|| compile::track(self, track), || BuildChecks::read(self, track));
        let (program, listed) = compiled?;
        let BuiltTrack { stored_vertices, lists, list_sources, mut report } = checks.build(&program, &listed);
        let (sky, sky_line) = checks.metadata.sky().unzip();
        let mut segments: BTreeMap<_, _> =
            [TRACK_DATA, OFFSETS].map(|segment| (segment, program.segment(segment).to_vec())).into();
        segments.insert(GEOMETRY_LISTS, lists);
        // Segment 9 is copied from the ROM with its padding.
        segments.entry(OFFSETS).and_modify(|bytes| bytes.resize(bytes.len().next_multiple_of(ROM_ALIGNMENT), 0));
        let mut symbols = SourceMap::new(program, list_sources);

        if let Some(Ok(Some(models))) = rom.map(Rom::shared_data) {
            segments.insert(SHARED, models);
        }
        let shared_size = segments.get(&SHARED).map_or(0, Vec::len);
        let catalogue = self.catalogue()?;
        let plan = textures::Plan::new(catalogue, track, listed.clone(), symbols.program(), shared_size);
        let (textures, placed) = plan.fill(&mut segments, rom, &stand_in::Painter::new(track, &symbols))?;
        checks::check_stored_sizes(symbols.program(), catalogue, &listed, &segments, &mut report);

        let mut notes = symbols.program().notes();
        if let Some(first) = placed.iter().find(|texture| texture.is_stand_in) {
            notes.push(match rom {
                None => {
                    "Textures that are not in the checkout are drawn as stand-ins; add --rom FILE for the real ones."
                        .to_owned()
                }
                Some(_) => format!(
                    "Textures that have no PNG and are not found in the ROM, such as `{}`, are drawn as stand-ins.",
                    first.name
                ),
            });
        }
        symbols.textures = placed;
        let assets = Assets {
            stored_vertices,
            segments,
            symbols: Arc::new(symbols),
            sky,
            key_lines: sky_line.map(|line| ("sky".to_owned(), Arc::new(line))).into_iter().collect(),
            notes,
            build: report,
        };
        Ok(Linked { assets, textures })
    }

    /// Takes other tables for those in `data/`. A malformed one causes a panic.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tables(self, tables: Tables) -> Self {
        Self { tables, ..self }
    }

    /// What the tables in `data/` would say of a track as this checkout has it: the hashes of its functions, and its
    /// vertices.
    #[doc(hidden)]
    pub fn record(&self, track: &Track) -> Result<[String; 2], DecompError> {
        Ok(BuildChecks::read(self, track).record(&compile::track(self, track)?.0))
    }

    fn catalogue(&self) -> Result<&Catalogue, DecompError> {
        match self.catalogue.get() {
            Some(catalogue) => Ok(catalogue),
            None => Catalogue::read(&self.tree).map(|catalogue| self.catalogue.get_or_init(|| catalogue)),
        }
    }
}
