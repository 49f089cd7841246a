//! Writes results, so that a file is either whole or as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, RgbaImage};

use crate::Error;

/// An image as a PNG: RGB if it is opaque, else RGBA.
pub fn encode_png(image: &RgbaImage) -> Vec<u8> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let is_opaque = pixels.iter().fold(u8::MAX, |least, [.., alpha]| least & alpha) == u8::MAX;
    let rgb: Vec<[u8; 3]>;
    let (bytes, color_type) = if is_opaque {
        rgb = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        (rgb.as_flattened(), ExtendedColorType::Rgb8)
    } else {
        (pixels.as_flattened(), ExtendedColorType::Rgba8)
    };
    let mut png = Vec::with_capacity(bytes.len() / 2);
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(bytes, image.width(), image.height(), color_type)
        .expect("a picture has at least one pixel, and memory takes any write");
    png
}

/// Writes an image as a PNG, [atomically](write_atomically).
pub fn write_png(path: &Path, image: &RgbaImage) -> Result<(), Error> {
    write_atomically(path, &encode_png(image))
}

/// Writes a file beside `path` and then renames it, so that no one sees half of it. Missing folders are made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe must not be replaced by a file.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    // Nor must a link: write to the file that it leads to.
    let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Created by hand, because a temporary file is otherwise private to its owner.
    let mut file = tempfile::Builder::new().prefix(".gfxlens-").make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}
