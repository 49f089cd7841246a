//! Compiles and links a track's four source files as the decompilation's build does.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gfxlens_c_source::texels::Format;
use gfxlens_c_source::{MAX_TEXTURE_BYTES, Options, Problem, Program, Substitute, Unit};
use gfxlens_gbi::memory::SegmentedAddr;

use super::catalogue::{Catalogue, ListedTexture, RomPlace};
use super::lists::VERSION;
use super::textures::{MAX_BYTES, MAX_TEXTURES, Slot};
use super::{COURSES, Checkout, DecompError};
use crate::description::{Track, built_in_folders};
use crate::formats::{Record, TextureRecord};
use crate::lists::MICROCODE;
use crate::segments::{GEOMETRY_LISTS, OFFSETS, STORED_GEOMETRY, TEXTURES, TRACK_DATA};

pub(super) const DATA_FILE: &str = "course_data.c";
const VERTEX_FILE: &str = "course_vertices.inc.c";
const LIST_FILE: &str = "course_displaylists.inc.c";
pub(super) const OFFSETS_FILE: &str = "course_offsets.c";
pub(super) const TRACK_FILES: [&str; 4] = [DATA_FILE, VERTEX_FILE, LIST_FILE, OFFSETS_FILE];

const INCLUDE_FOLDERS: [&str; 5] = ["include", "src", "src/racing", "src/ending", "."];
/// With `__sgi`, the headers give the layout of the original compiler.
const DEFINES: [&str; 4] = [VERSION, "NON_MATCHING", "AVOID_UB", "__sgi"];
/// Headers that a build generates. They only declare symbols, which the linker is told about.
const GENERATED_HEADERS: [&str; 2] = ["course_textures.linkonly.h", "assets/common_data.h"];
/// A name in segment 0xD has one of these: the second begins its address.
const SHARED_MARKS: [&str; 2] = ["common_", "_0D"];

pub(super) fn defines() -> Vec<(String, String)> {
    DEFINES.map(|name| (name.to_owned(), "1".to_owned())).into()
}

/// Compiles one of the files in a track's folder.
fn compile_file(
    checkout: &Checkout,
    dir: &str,
    file: &str,
    catalogue: Option<&Catalogue>,
) -> Result<Unit, DecompError> {
    // Includes may read all that is below these folders, so none may be a link that leads out.
    checkout.tree.path(&format!("{COURSES}/{dir}"))?;
    let include_folders = INCLUDE_FOLDERS.iter().map(|folder| checkout.tree.path(folder));
    let hook = |include: &str, exists| substitute(catalogue, include, exists);
    let options = Options {
        include_folders: include_folders.collect::<Result<_, _>>()?,
        defines: defines(),
        files: checkout.tree.files.clone(),
        include_hook: Some(&hook),
        ..Options::new(MICROCODE)
    };
    Ok(gfxlens_c_source::compile(&path_of(checkout, dir, file)?, &options)?)
}

/// One of a track's files, from the top of the checkout.
pub(super) fn track_file(dir: &str, file: &str) -> String {
    format!("{COURSES}/{dir}/{file}")
}

fn path_of(checkout: &Checkout, dir: &str, file: &str) -> Result<PathBuf, DecompError> {
    checkout.tree.path(&track_file(dir, file))
}

/// The address of an object in segment 6 of the track that it is named after, if that compiles.
pub(super) fn address_in_other_track(checkout: &Checkout, name: &str) -> Option<SegmentedAddr> {
    let dir = built_in_folders().find(|dir| name.starts_with(&format!("d_course_{dir}_")))?;
    let data = compile_file(checkout, dir, DATA_FILE, Some(checkout.catalogue().ok()?)).ok()?;
    let program = gfxlens_c_source::link([(TRACK_DATA, data)], |_| Some(SegmentedAddr::default())).ok()?;
    Some(program.find(name)?.address)
}

/// The linked source, and the textures of segment 5.
pub(super) fn track(checkout: &Checkout, track: &Track) -> Result<(Program, Vec<Slot>), DecompError> {
    let compile = |file: &str, catalogue: Option<&Catalogue>| compile_file(checkout, &track.dir, file, catalogue);
    // The vertices take as long as all the rest.
    let (vertices, rest) = rayon::join(
        || compile(VERTEX_FILE, None),
        || {
            let catalogue = checkout.catalogue()?;
            catalogue.check_list_of(&track.dir)?;
            let [data, lists, offsets] =
                [DATA_FILE, LIST_FILE, OFFSETS_FILE].map(|file| compile(file, Some(catalogue)));
            Ok::<_, DecompError>((catalogue, data?, lists?, offsets?))
        },
    );
    let (catalogue, data, lists, offsets) = rest?;

    let listed = texture_list(catalogue, &offsets, &path_of(checkout, &track.dir, OFFSETS_FILE)?)?;
    if !listed.is_empty() {
        catalogue.check_bank(track.actor_textures())?;
    }
    let in_segment: HashMap<_, _> = listed.iter().rev().map(|slot| (&*slot.texture.name, slot.address)).collect();
    let shared = LazyCell::new(|| catalogue.shared_symbols());
    let external = |name: &str| match catalogue.named(name) {
        // In a texture record, the top byte 0x0F stands for the bank.
        Some(&ListedTexture { origin: RomPlace::Bank(offset), .. }) => Some(STORED_GEOMETRY.at(offset.0)),
        _ => in_segment.get(&*without_track_tag(name)).or_else(|| shared.as_ref().ok()?.get(name)).copied(),
    };
    let units = [(STORED_GEOMETRY, vertices?), (GEOMETRY_LISTS, lists), (TRACK_DATA, data), (OFFSETS, offsets)];
    let program = gfxlens_c_source::link(units, external).map_err(|error| match error.problem() {
        Problem::Undefined(name) if SHARED_MARKS.iter().any(|mark| name.contains(mark)) => {
            catalogue.shared_symbols().err().unwrap_or(error.into())
        }
        _ => error.into(),
    });
    Ok((program?, listed))
}

/// A texture's PNG outranks the file that an earlier build made of it, so that an edit shows without a build.
fn substitute(catalogue: Option<&Catalogue>, include: &str, exists: bool) -> Option<Substitute> {
    if GENERATED_HEADERS.iter().any(|header| include.ends_with(header)) {
        return Some(Substitute::Nothing);
    }
    let catalogue = catalogue?;
    let Some(texture) = catalogue.included_as(include) else {
        return include.ends_with(".inc.c").then_some(Substitute::Png(Format::Rgba16));
    };
    if exists && matches!(catalogue.png(&texture), Ok(None)) {
        return None;
    }
    Some(Substitute::Reserve(u32::try_from(texture.size()?).ok().filter(|&size| size <= MAX_TEXTURE_BYTES)?))
}

/// Lists call the copy of `gTextureRoad0` in segment 5 `gMRTextureRoad0`, with a tag for the track.
fn without_track_tag(name: &str) -> String {
    match name.split_once("Texture") {
        Some((tag, rest)) if tag.starts_with('g') => format!("gTexture{rest}"),
        _ => name.to_owned(),
    }
}

/// The textures that the list at the start of segment 9 names, end to end.
fn texture_list(catalogue: &Catalogue, offsets: &Unit, path: &Path) -> Result<Vec<Slot>, DecompError> {
    let names: HashMap<u32, &str> = offsets.references().collect();
    let (mut slots, mut end) = (Vec::new(), 0);
    for (index, bytes) in offsets.bytes().chunks_exact(TextureRecord::SIZE).enumerate() {
        let TextureRecord { block, decoded_size: size, .. } = TextureRecord::read(bytes);
        let texture = match names.get(&((index * TextureRecord::SIZE) as u32)) {
            Some(name) => catalogue.named(name),
            None if bytes.starts_with(TextureRecord::TERMINATOR) => break,
            None => catalogue.at(RomPlace::Bank(block)),
        };
        if index >= MAX_TEXTURES || size > MAX_TEXTURE_BYTES || end + size > MAX_BYTES {
            return Err(DecompError::TextureList { path: path.to_owned(), number: index + 1, size });
        }
        slots.push(Slot::new(texture, RomPlace::Bank(block), TEXTURES.at(end), size));
        end += size;
    }
    Ok(slots)
}
