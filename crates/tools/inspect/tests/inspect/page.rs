//! The page of a track, in Chromium.

use gfxlens::{Camera, Direction, RenderOptions, Renderer, View};
use gfxlens_inspect::{Inspection, explore};
use gfxlens_testkit::{Browser, Failed};
use serde_json::json;

use super::track::{DESCRIPTION, edited_image, load};

const NAME: &str = "</script><!-- <b id=stray>Tom & Jerry";

pub(crate) fn links_pixels_and_lists(browser: Browser) -> Result<(), Failed> {
    let (renderer, name) = (Renderer::cpu(), super::demo().name().to_owned());
    let course = load(&edited_image(|_| ()), &DESCRIPTION.replace(&format!("\"{name}\""), &format!("\"{NAME}\"")));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("page.html");
    std::fs::write(&path, explore(&renderer, &course)?.0)?;

    let view = View { camera: Camera::Section { section: 3, facing: Some(Direction::East) }, ..View::default() };
    let inspection = Inspection::new(&renderer, &course.scene(&view)?, RenderOptions::default())?;
    let list_at = |x, y| inspection.rendering().author(x, y).filter(|calls| calls.len() > 1).map(|calls| calls[0].list);
    // The picture is scaled, so the pointer may land on a neighbour.
    let is_calm = |&(x, y): &(u32, u32)| (0..9).all(|it| list_at(x + it % 3 - 1, y + it / 3 - 1) == list_at(x, y));
    let pixels = (1..16).map(|it| (it * 20, it * 77 % 230 + 1)).filter(is_calm);
    let authors: Vec<_> = pixels.filter_map(|(x, y)| Some(json!([x, y, list_at(x, y)?.to_string()]))).collect();
    assert!(authors.len() > 4);
    let expected = json!({ "name": NAME, "sections": course.sections(), "authors": authors });
    browser.check("tests/inspect/page.js", &path, expected)
}
