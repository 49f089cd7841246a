//! The history of one pixel.

mod settings;

use gfxlens::{SegmentedAddr, Site};
use gfxlens_gbi::rdp::Item;
use gfxlens_render::{self as render, Verdict};
use gfxlens_rsp::Submitted;
use gfxlens_scene::recording::Position;
use gfxlens_scene::text::as_text;
use serde::Serialize;

use self::settings::Conditions;
pub use self::settings::{Setting, Texture, TextureImage};
use crate::{Error, Inspection};

/// Of more than this many touches, only the last and the author are described.
const MAX_TOUCHES: usize = 1000;
/// A vertex has its texture coordinates in s10.5.
const STEPS_PER_TEXEL: f32 = 32.0;

/// All that happened to a pixel.
#[derive(Clone, Debug, Serialize)]
pub struct Pick {
    /// From the left.
    pub x: u32,
    /// From the top.
    pub y: u32,
    /// In the picture, so after the VI if that is on.
    pub color: [u8; 3],
    /// The primitives that covered it, in order.
    pub touches: Vec<Touch>,
    /// Earlier ones that were too many to describe.
    pub omitted: usize,
}

/// What one triangle or rectangle did to the pixel.
#[derive(Clone, Debug, Serialize)]
pub struct Touch {
    /// `drawn`, `blended`, `behind`, `off-surface`, `no-coverage`, `alpha-too-low` or `corner-uncovered`.
    pub verdict: &'static str,
    /// The verdict in words.
    pub explanation: &'static str,
    /// Whether it was the last to write the pixel.
    pub is_author: bool,
    /// How many of the pixel's eight samples it covers.
    pub coverage: u32,
    /// If its mode uses depth.
    pub depth: Option<Depths>,
    /// RGBA out of the combiner, if it came that far.
    pub combined: Option<[u8; 4]>,
    /// The colour in memory afterwards.
    pub result: [u8; 3],
    /// Where its plane meets the middle of the pixel, after the modelview matrix. On a track that is the world.
    pub position: Option<[f64; 3]>,
    /// The section there.
    pub section: Option<u8>,
    /// The surface type there.
    pub surface: Option<String>,
    /// The command, as a macro, or as its word if the microcode is not interpreted.
    pub command: String,
    /// The command's place, and then each call that led to it. Empty for ready RDP commands.
    pub calls: Vec<Site>,
    /// Empty for a rectangle, for ready RDP commands, and if the microcode is not interpreted.
    pub vertices: Vec<Corner>,
    /// Its first tile, if it is textured.
    pub texture: Option<Texture>,
    /// The state that it was drawn in.
    pub settings: Vec<Setting>,
}

/// 18-bit depths; less is nearer.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Depths {
    /// The primitive's.
    pub own: u32,
    /// The one in memory, if the mode compares them.
    pub stored: Option<u32>,
}

/// A vertex, as memory holds it.
#[derive(Clone, Debug, Serialize)]
pub struct Corner {
    /// In the RSP's vertex buffer.
    pub slot: u8,
    /// Where it was loaded from.
    #[serde(serialize_with = "as_text")]
    pub address: SegmentedAddr,
    /// In the model.
    pub position: [i16; 3],
    /// In texels, before `G_TEXTURE`'s scale.
    pub st: [f32; 2],
    /// RGBA; under lighting, a normal and alpha.
    pub color: [u8; 4],
    /// The `G_VTX`.
    pub loaded_by: Site,
}

fn describe(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Drawn => ("drawn", "won, and replaced the colour"),
        Verdict::Blended => ("blended", "won, and was blended with the colour in memory"),
        Verdict::Behind => ("behind", "lost the depth test"),
        Verdict::OffSurface => ("off-surface", "lost: a decal must lie at the depth in memory"),
        Verdict::NoCoverage => ("no-coverage", "lost: its alpha, or the crossing of two surfaces, left no coverage"),
        Verdict::AlphaTooLow => ("alpha-too-low", "lost the alpha compare"),
        Verdict::CornerUncovered => {
            ("corner-uncovered", "lost: without anti-aliasing it must cover the top left sample")
        }
    }
}

impl Inspection {
    /// Asks the pixel pipeline, on this inspection's device, what each primitive did to a pixel.
    pub fn pick(&self, x: u32, y: u32) -> Result<Pick, Error> {
        let (image, pixel) = (&self.rendering().image, [x as usize, y as usize]);
        let outside = Error::Outside { x, y, width: image.width(), height: image.height() };
        let [color @ .., _] = image.get_pixel_checked(x, y).ok_or(outside)?.0;
        let traced = self.renderer.device().trace(self.items(), self.scene().rdram(), self.options, pixel);
        let traced = traced.map_err(gfxlens::Error::device)?;
        let author = traced.iter().rposition(|touch| matches!(touch.verdict, Verdict::Drawn | Verdict::Blended));

        let kept = traced.iter().enumerate().filter(|&(it, _)| it + MAX_TOUCHES >= traced.len() || Some(it) == author);
        let place_of = |touch: &render::Touch| self.recording().cause_of(touch.item).position;
        let conditions =
            settings::conditions_at(self.recording(), &kept.clone().map(|(_, touch)| place_of(touch)).collect());
        let describe_touch = |(index, touch)| {
            let conditions = conditions.get(&place_of(touch)).cloned().unwrap_or_default();
            Touch { is_author: Some(index) == author, ..self.touch(touch, (x, y), conditions) }
        };
        let touches: Vec<_> = kept.map(describe_touch).collect();
        Ok(Pick { x, y, color, omitted: traced.len() - touches.len(), touches })
    }

    fn touch(&self, touch: &render::Touch, pixel: (u32, u32), conditions: Conditions) -> Touch {
        let (recording, scene, origin) = (self.recording(), self.scene(), self.run().origins.get(touch.item));
        let triangle = recording.triangle_of(touch.item);
        // The only triangles of a frame's own list are the sky's, which lie on the screen and not in the world.
        let in_world = triangle.filter(|_| origin.is_some_and(|&origin| !scene.is_own(origin)));
        let position = in_world.and_then(|triangle| recording.point_at(triangle, pixel));
        let ground = position.and_then(|point| scene.surfaces()?.ground_at(point.as_vec3().into()));

        let Conditions { combines, compares_depth, updates_depth, texture, settings } = conditions;
        let depth = Depths { own: touch.depth, stored: compares_depth.then_some(touch.stored_depth) };
        let was_combined = combines && !matches!(touch.verdict, Verdict::CornerUncovered | Verdict::Behind);
        let (verdict, explanation) = describe(touch.verdict);
        Touch {
            verdict,
            explanation,
            is_author: false,
            coverage: touch.coverage,
            depth: (combines && (compares_depth || updates_depth)).then_some(depth),
            combined: was_combined.then_some(touch.color),
            result: touch.result,
            // Adding zero turns -0 into 0.
            position: position.map(|point| ((point * 100.0).round() / 100.0 + 0.0).into()),
            section: ground.and_then(|ground| ground.section),
            surface: ground.map(|ground| ground.surface.to_string()),
            command: self.item_text(touch.item),
            calls: origin.map(|&origin| scene.calls(self.run(), origin)).unwrap_or_default(),
            vertices: triangle.map(|triangle| self.corners(triangle)).unwrap_or_default(),
            texture,
            settings,
        }
    }

    fn corners(&self, triangle: &Submitted) -> Vec<Corner> {
        let recording = self.recording();
        let mut corners = Vec::new();
        for (corner, loaded) in triangle.corners.iter().zip(recording.vertices_of(triangle).into_iter().flatten()) {
            let vertex = recording.read_vertex(loaded);
            corners.push(Corner {
                slot: corner.slot,
                address: loaded.at.segmented,
                position: vertex.position,
                st: vertex.st.map(|coordinate| f32::from(coordinate) / STEPS_PER_TEXEL),
                color: vertex.color,
                loaded_by: self.scene().site(self.run(), recording.log.steps[loaded.step as usize].origin),
            });
        }
        corners
    }

    fn item_text(&self, item: usize) -> String {
        let cause = self.recording().cause_of(item);
        match (cause.position, self.items()[item]) {
            (Position::List(origin), _) => self.recording().cause_at(origin).text(),
            (Position::Emitted(_, origin), _) => {
                format!("the command {:016X}", self.recording().cause_at(origin).word)
            }
            (_, Item::Word(_)) => cause.text(),
            (_, Item::TextureRectangle(_)) => format!("RDP texture rectangle, command {item} of the stream"),
            (_, Item::Triangle(_)) => format!("RDP triangle, command {item} of the stream"),
        }
    }
}
