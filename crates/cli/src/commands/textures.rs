//! `gfxlens export --textures`

use std::path::Path;

use gfxlens::{Renderer, encode_png, layers, write_atomically};
use gfxlens_textures::Textures;

use crate::options::{InputOptions, ViewOptions};
use crate::{Status, print};

pub(super) fn export(options: &InputOptions, view: &ViewOptions, folder: &Path, json: bool) -> anyhow::Result<Status> {
    let (input, renderer) = (options.open()?, Renderer::cpu());
    let textures = if view.picks_a_frame(&input)? {
        Textures::of_scene(&view.choose(&input, None)?.scene, &renderer)?
    } else {
        let course = view.course(&input)?;
        print::notices(std::slice::from_ref(&course));
        Textures::of_course(&course, &renderer)?
    };
    // These files look like a course's own textures, so only an export that changes nothing may meet them again.
    let mut files = Vec::new();
    for texture in &textures.found {
        let (path, png) = (folder.join(&texture.file), encode_png(&texture.image));
        if !layers::read_file(&path).is_ok_and(|old| *old == *png) {
            options.ensure_spared(view, &path)?;
            files.push((path, png));
        }
    }
    files.iter().try_for_each(|(path, png)| write_atomically(path, png))?;
    let lacks = |address| format!("the input does not supply the texture at {address}, or its palette");
    let unreadable: Vec<_> = textures.unreadable.iter().map(lacks).collect();
    let status = print::diagnostics(&textures.errors).max(print::errors(&unreadable));
    if json {
        print::json(&textures.found)?;
    } else {
        print::written_many(textures.found.len(), textures.found.len() + textures.unreadable.len(), folder);
    }
    Ok(status)
}
