//! What holds for every scene, whether a list or RDP commands draw it.

use gfxlens::{RenderOptions, Renderer, Rendering, Scene, SimdLevel, Video};
use gfxlens_gbi::rdp::{Command, Item};
use gfxlens_testkit::{Case, cases_in, testdata};

use crate::Checked;

/// A stream that might draw more than this is left undrawn, so that a case stays quick.
const MOST_PIXELS: u64 = 1 << 24;
/// Setting up an image and showing it costs about as much as this many draws over it.
const DRAWS_PER_IMAGE: u64 = 16;

/// The conformance cases of a set whose inputs have no more than `limit` bytes.
pub(crate) fn small_cases(set: &str, limit: usize) -> Vec<Case> {
    let mut cases = cases_in(&testdata().join("conformance").join(set));
    cases.retain(|case| case.read("rdram").len() + case.read("rdp").len() <= limit);
    cases
}

/// Whether a stream is quick to draw, even if every command covers the widest image to the lowest scissor.
pub(crate) fn is_light(stream: &[Item], magnified: u64) -> bool {
    let (mut width, mut rows, mut draws) = (0, 0, DRAWS_PER_IMAGE);
    for item in stream {
        match item.command() {
            Some(Command::SetColorImage { image }) => width = width.max(image.width.into()),
            Some(Command::SetScissor { bounds, .. }) => rows = rows.max(u64::from(bounds.bottom).div_ceil(4)),
            Some(Command::FillRectangle { .. }) | None => draws += 1,
            Some(_) => {}
        }
    }
    width.max(1) * rows.max(1) * draws * magnified <= MOST_PIXELS
}

/// Draws with the widest SIMD instructions, and again with narrower ones and authors.
pub(crate) fn check(scene: &Scene, variant: usize) -> Checked<Rendering> {
    let options = RenderOptions { keep_going: true, video: Some([Video::Off, Video::On][variant % 2]), authors: false };
    let narrower: Vec<_> = SimdLevel::available().filter(|&level| level != SimdLevel::best()).collect();
    let other = narrower.get(variant / 2 % narrower.len().max(1)).copied().unwrap_or(SimdLevel::best());

    let first = Renderer::cpu_with(SimdLevel::best(), false).render(scene, options)?;
    let second = Renderer::cpu_with(other, false).render(scene, RenderOptions { authors: true, ..options });
    let second = second.expect("every SIMD level draws the same scenes");
    assert!(second.image == first.image, "{other} gives other pixels");
    assert_eq!(second.diagnostics.len(), first.diagnostics.len());
    Ok(second)
}
