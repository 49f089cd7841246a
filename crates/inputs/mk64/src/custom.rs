//! A course of one's own: a description in TOML, with C files and PNGs beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gfxlens_c_source::Options;
use gfxlens_files::Files;
use gfxlens_files::paths::{is_in_tree, resolve};
use gfxlens_gbi::memory::{RDRAM_SIZE, SEGMENT_COUNT, Segment};
use gfxlens_scene::SourceLine;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::assets::{Assets, KeyLines, line_number};
use crate::description::{DescriptionError, Models, Sources, Track, built_in};
use crate::lists::MICROCODE;
use crate::rom::{Rom, RomError};
use crate::segments::{ACTOR_TEXTURES, SHARED};

const MAX_DESCRIPTION_BYTES: usize = 1 << 20;
const MAX_SOURCES: usize = 256;
const MAX_ACTOR_TEXTURES: usize = 256;

/// Why the files of a course cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum CustomError {
    #[error(transparent)]
    Description(#[from] DescriptionError),
    #[error(transparent)]
    Source(#[from] gfxlens_c_source::Error),
    #[error(
        "`{0}` leads out of the course's folder, or into .git; keep every file of a course in that folder or below it"
    )]
    Outside(String),
    #[error("cannot take the shared models from the ROM: {0}")]
    Shared(#[from] RomError),
}

/// The description of a course, and its folder. Opening one compiles nothing.
pub struct CustomCourse {
    folder: PathBuf,
    track: Track,
    key_lines: KeyLines,
    files: Files,
}

impl CustomCourse {
    /// Whether a text is meant as a description, even a faulty one: a line begins with one of the two required keys.
    pub fn is_description(text: &str) -> bool {
        let has_key = |line: &str| {
            let line = line.trim_start_matches(['[', ' ', '\t', '"', '\'']);
            let rest = ["sources", "opaque"].iter().find_map(|key| line.strip_prefix(key));
            rest.is_some_and(|rest| rest.trim_start().starts_with(['=', ']', '.', '"', '\'']))
        };
        text.lines().any(has_key)
    }

    /// Reads the description `text`, which is that of the file at `path`.
    pub fn open(path: &Path, text: &str, files: &Files) -> Result<Self, CustomError> {
        if text.len() > MAX_DESCRIPTION_BYTES {
            return Err(DescriptionError::Rule("it is limited to 1 MiB").into());
        }
        let folder = path.parent().unwrap_or(path).to_owned();
        // A syntax error quotes its line, which must not be one of a file that a stranger's link has chosen.
        if path.is_symlink() && !is_in_tree(&resolve(path), &resolve(&folder)) {
            return Err(CustomError::Outside(path.display().to_string()));
        }
        let mut track = Track::parse(text)?;
        if !track.sources.as_ref().is_some_and(|Sources(files)| (1..=MAX_SOURCES).contains(&files.len())) {
            return Err(
                DescriptionError::Rule("`sources` must name 1 to 256 C files, as in sources = [\"track.c\"]").into()
            );
        }
        if track.actor_textures().count() > MAX_ACTOR_TEXTURES {
            return Err(DescriptionError::Rule("`common_seg3` and `seg3` are limited to 256 blocks").into());
        }
        if track.name.is_empty() {
            let name = resolve(&folder).file_name().map(|name| name.to_string_lossy().into_owned());
            track.name = name.unwrap_or_else(|| "Course".to_owned());
        }
        if track.dir.is_empty() {
            track.dir = track.name.to_lowercase().replace(' ', "_");
        }
        let mut course = Self { folder, track, key_lines: key_lines(path, text), files: files.clone() };
        if let Some(retail) = built_in(0).filter(|_| course.uses_shared_models()) {
            course.track.models = retail.models.clone();
            if course.track.common_seg3.is_empty() {
                course.track.common_seg3 = retail.common_seg3.clone();
            }
        }
        Ok(course)
    }

    /// The description, with its defaults filled in.
    pub fn track(&self) -> &Track {
        &self.track
    }

    fn sources(&self) -> impl Iterator<Item = &(Segment, String)> {
        self.track.sources.iter().flat_map(|Sources(files)| files)
    }

    fn uses_shared_models(&self) -> bool {
        let is_shared = |(segment, _): &(Segment, String)| [SHARED, ACTOR_TEXTURES].contains(segment);
        self.track.models == Models::default() && !self.sources().any(is_shared)
    }

    /// The path of a file that the course names. Links count as what they lead to.
    fn file(&self, name: &str) -> Result<PathBuf, CustomError> {
        let path = self.folder.join(name.replace('\\', "/"));
        let is_inside = is_in_tree(&resolve(&path), &resolve(&self.folder));
        if is_inside { Ok(path) } else { Err(CustomError::Outside(name.to_owned())) }
    }

    /// Compiles and links the sources.
    pub(crate) fn link(&self, rom: Option<&Rom>) -> Result<Assets, CustomError> {
        let options = Options {
            include_folders: vec![self.folder.clone()],
            files: self.files.clone(),
            ..Options::new(MICROCODE)
        };
        let sources = self.sources().map(|(segment, name)| Ok((segment.at(0), self.file(name)?)));
        let sources = sources.collect::<Result<Vec<_>, CustomError>>()?;
        let program = gfxlens_c_source::build(sources, &options, RDRAM_SIZE >> 20, |_| None)?;

        let linked =
            (1..SEGMENT_COUNT as u8).map(Segment::new).map(|segment| (segment, program.segment(segment).to_vec()));
        let mut segments: BTreeMap<_, _> = linked.filter(|(_, bytes)| !bytes.is_empty()).collect();
        if let Some(rom) = rom {
            let textures = self.track.actor_textures().map(|block| rom.bank_block(block));
            let textures = textures.collect::<Result<Vec<_>, _>>()?.concat();
            segments.entry(ACTOR_TEXTURES).or_insert(textures);
            if let Some(models) = rom.shared_data()? {
                segments.entry(SHARED).or_insert(models);
            }
        }
        let (notes, key_lines) = (program.notes(), self.key_lines.clone());
        Ok(Assets {
            sky: None,
            stored_vertices: Vec::new(),
            segments,
            notes,
            key_lines,
            symbols: Arc::new(program),
            build: Default::default(),
        })
    }
}

/// `text` is known to be a description, and so has few keys.
fn key_lines(path: &Path, text: &str) -> KeyLines {
    let keys: BTreeMap<Spanned<String>, IgnoredAny> = toml::from_str(text).unwrap_or_default();
    let with_line = |key: Spanned<String>| {
        let line = line_number(text, key.span().start);
        let symbol = key.into_inner();
        (symbol.clone(), Arc::new(SourceLine { symbol, offset: 0, file: path.to_owned(), line }))
    };
    keys.into_keys().map(with_line).collect()
}
