//! Pictures of what lies behind the colours.

pub(crate) mod legend;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gfxlens::RgbaImage;
use gfxlens_rdp::Picture;
use gfxlens_render::{FARTHEST_DEPTH, Survey};
use gfxlens_scene::Ground;
use glam::DVec3;

use self::legend::Legend;
use crate::inspection::pixels_by_item;
use crate::palette::{self, Rgb};
use crate::{Error, Inspection};

const BLACK: Rgb = [0; 3];
/// The 18-bit depth of the far plane, with the usual viewport.
const FAR_PLANE: f32 = 1022.0 * 256.0;
/// A prime, so that lists at regular addresses differ.
const STEADY_COLORS: u32 = 251;

/// What a picture shows in place of its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// The last depth written.
    Depth,
    /// The list whose command wrote the pixel last.
    Lists,
    /// How many primitives cover the pixel, whether they win or lose.
    Overdraw,
    /// The visible edges of triangles.
    Wireframe,
    /// The section of the surface mesh.
    Sections,
    /// Its surface type.
    Surfaces,
}

impl Inspection {
    /// The picture in false colours, with a legend to its right.
    pub fn show(&self, show: Show) -> Result<RgbaImage, Error> {
        self.paint(show, false).map(|(picture, legend)| legend.beside(&picture))
    }

    /// The same for a frame of a film: a colour means the same in every frame, and the legend keeps its width.
    pub fn show_steadily(&self, show: Show) -> Result<RgbaImage, Error> {
        // Enough characters for the longest row, which for a list has a symbol of the decompilation.
        let characters = if show == Show::Lists { 58 } else { 36 };
        self.paint(show, true).map(|(picture, legend)| legend.with_width(characters).beside(&picture))
    }

    fn paint(&self, show: Show, is_steady: bool) -> Result<(RgbaImage, Legend), Error> {
        Ok(match show {
            Show::Depth => self.depth(is_steady)?,
            Show::Lists => self.lists(is_steady)?,
            Show::Overdraw => self.overdraw()?,
            Show::Wireframe => self.wireframe(),
            Show::Sections => self.ground("Sections", |ground| match ground.section {
                Some(section) => (section.into(), palette::distinct(section.into()), format!("section {section}")),
                None => (u32::MAX, [225; 3], "solid, with no section".to_owned()),
            })?,
            Show::Surfaces => self.ground("Surfaces", |Ground { surface, .. }| {
                let number = surface.number.into();
                (number, palette::distinct(number), format!("{number:#04X} {surface}"))
            })?,
        })
    }

    fn repaint(&self, color: impl FnMut(usize, usize, Rgb) -> Rgb) -> RgbaImage {
        palette::repaint(&self.rendering().image, color)
    }

    fn survey(&self, survey: Survey) -> Result<Picture, Error> {
        let drawn = self.renderer.device().survey(self.items(), self.scene().rdram(), self.options, survey);
        Ok(drawn.map_err(gfxlens::Error::device)?.into_picture().ok_or(gfxlens::Error::NoPicture)?)
    }

    fn share(&self, pixels: u32) -> String {
        format!("{:5.1}%", f64::from(pixels) * 100.0 / (self.picture().width() * self.picture().height) as f64)
    }

    /// Perspective crowds depths against the far plane, so the colours follow the logarithm of the distance. Without a
    /// lens to give that, they follow the logarithm of the gap to the greatest depth, which is much the same. A
    /// map's depth is height, on an even scale.
    fn depth(&self, is_steady: bool) -> Result<(RgbaImage, Legend), Error> {
        const TICKS: u8 = 8;
        let notes = self.survey(Survey::Depth)?;
        let lens = self.scene().lens().map(|lens| lens.depth_range);
        let heights = self.scene().lens().and_then(|lens| Some(lens.window?.heights.map(|it| it as f32)));
        // Both halves of a map's depth buffer span the same heights.
        let deepest = if heights.is_some() { FAR_PLANE as u32 / 2 } else { FAR_PLANE as u32 };
        let period = if heights.is_some() { deepest } else { u32::MAX };
        let depth_at = |x, y| notes.note(x, y).checked_sub(1).map(|depth| depth % period);
        let measure = |depth: u32| match lens {
            _ if let Some([top, bottom]) = heights => depth as f32 / deepest as f32 * (top - bottom) - top,
            Some([near, far]) => libm::logf(near * far / (far - (depth as f32 / FAR_PLANE).min(1.0) * (far - near))),
            None => -libm::logf((FARTHEST_DEPTH + 1).saturating_sub(depth).max(1) as f32),
        };
        let label = |measure: f32| match lens {
            _ if heights.is_some() => format!("y = {}", -measure.round() as i32),
            Some(_) => format!("{:.0} units", libm::expf(measure)),
            None => format!("{:#07X}", (FARTHEST_DEPTH + 1).saturating_sub(libm::expf(-measure).round() as u32)),
        };
        let depths = || notes.positions().filter_map(|(x, y)| depth_at(x, y));
        let range = if is_steady { Some((0, deepest)) } else { depths().min().zip(depths().max()) };
        let range = range.map(|(least, most)| (measure(least), measure(most)));
        let (least, most) = range.unwrap_or_default();
        let color = |measure: f32| palette::heat(1.0 - (measure - least) / (most - least).max(f32::EPSILON));
        let ticks = (0..=TICKS).map(|tick| least + (most - least) * f32::from(tick) / f32::from(TICKS));
        let mut rows: Vec<_> = ticks.filter(|_| range.is_some()).map(|tick| (Some(color(tick)), label(tick))).collect();
        rows.dedup_by(|a, b| a.1 == b.1);
        rows.push((Some(BLACK), "no depth written".to_owned()));
        let title = match (heights, lens) {
            (Some(_), _) => "Depth, as height",
            (_, Some(_)) => "Depth, as distance",
            _ => "Depth, in 18 bits",
        };
        let image = self.repaint(|x, y, _| depth_at(x, y).map_or(BLACK, |depth| color(measure(depth))));
        Ok((image, Legend { title: title.to_owned(), rows }))
    }

    fn overdraw(&self) -> Result<(RgbaImage, Legend), Error> {
        /// The scale is fixed, so that two pictures compare.
        const MAX_SHOWN: u32 = 8;
        let notes = self.survey(Survey::Touches)?;
        let color =
            |count: u32| if count == 0 { BLACK } else { palette::heat((count - 1) as f32 / (MAX_SHOWN - 1) as f32) };
        let (mut pixels, mut sum, mut worst) = ([0; MAX_SHOWN as usize + 1], 0, (0, 0, 0));
        for (x, y) in notes.positions() {
            let count = notes.note(x, y);
            pixels[count.min(MAX_SHOWN) as usize] += 1;
            sum += u64::from(count);
            if count > worst.0 {
                worst = (count, x, y);
            }
        }
        let row = |count| {
            let more = if count == MAX_SHOWN { " or more" } else { "" };
            (Some(color(count)), format!("{} {count}{more}", self.share(pixels[count as usize])))
        };
        let mut rows: Vec<_> = (0..=MAX_SHOWN).map(row).collect();
        rows.push((None, format!("mean {:.2}", sum as f64 / f64::from(pixels.iter().sum::<u32>()))));
        rows.push((None, format!("most {}, at {},{}", worst.0, worst.1, worst.2)));
        let legend = Legend { title: "Primitives on a pixel".to_owned(), rows };
        Ok((self.repaint(|x, y, _| color(notes.note(x, y))), legend))
    }

    fn lists(&self, is_steady: bool) -> Result<(RgbaImage, Legend), Error> {
        self.recording().ensure_lists()?;
        let list_of = |item| self.recording().list_of(item);
        let mut pixels = BTreeMap::new();
        for (item, count) in pixels_by_item(self.picture(), self.items().len()).into_iter().enumerate() {
            *pixels.entry(list_of(item)).or_insert(0) += count;
        }
        let mut ranked: Vec<_> = pixels.into_iter().filter(|&(_, count)| count > 0).collect();
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        // By rank, so that the largest are sure to differ.
        let color = |rank, list: gfxlens::SegmentedAddr| {
            palette::distinct(if is_steady { list.0 % STEADY_COLORS } else { rank })
        };
        let colors: BTreeMap<_, _> = (0..).zip(&ranked).map(|(rank, &(list, _))| (list, color(rank, list))).collect();
        let is_frame = |list| self.scene().is_built() && self.scene().entry().is_some_and(|(entry, _)| entry == list);
        let frame = if self.draws_sky() { "the frame (sky)" } else { "the frame" };
        let row = |&(list, count)| {
            let name = if is_frame(list) { frame.to_owned() } else { self.name_of(list).short() };
            (Some(colors[&list]), format!("{} {name}", self.share(count)))
        };
        let legend =
            Legend { title: "Lists, by their share of the picture".to_owned(), rows: ranked.iter().map(row).collect() };
        Ok((self.repaint(|x, y, _| self.picture().author(x, y).map_or(BLACK, |item| colors[&list_of(item)])), legend))
    }

    /// Whether the frame's own list has triangles, beyond its clears and its calls.
    fn draws_sky(&self) -> bool {
        self.recording().log.steps.iter().any(|step| self.scene().is_own(step.origin) && !step.triangles.is_empty())
    }

    /// An edge is where neighbouring pixels have different authors, so hidden lines stay hidden.
    fn wireframe(&self) -> (RgbaImage, Legend) {
        const WITHIN_A_LIST: Rgb = [150, 235, 255];
        const BETWEEN_LISTS: Rgb = [255, 170, 40];
        let (picture, origins) = (self.picture(), &self.run().origins);
        // Clipping cuts a triangle into several items, so a shape goes by its first.
        let first_item = |item| self.recording().triangle_of(item).map_or(item, |it| it.items.start as usize);
        let shapes: Vec<_> = (0..self.items().len()).map(first_item).collect();
        let author = |x: usize, y: usize| {
            let item = picture.author(x.min(picture.width() - 1), y.min(picture.height - 1));
            item.map(|item| (shapes[item], origins.get(item).map(|origin| origin.visit))).unzip()
        };
        let mut seen = BTreeSet::new();
        let image = self.repaint(|x, y, color| {
            let (own, neighbours) = (author(x, y), [author(x + 1, y), author(x, y + 1)]);
            let is_edge = neighbours.iter().any(|other| other.0 != own.0);
            if let Some(shape) = own.0
                && (is_edge || (x + 1, y + 1) == (picture.width(), picture.height))
            {
                seen.insert(shape);
            }
            if !is_edge {
                return palette::mix(BLACK, color, 0.4);
            }
            if neighbours.iter().any(|other| other.1 != own.1) { BETWEEN_LISTS } else { WITHIN_A_LIST }
        });
        let rows = vec![
            (Some(WITHIN_A_LIST), "within a list".to_owned()),
            (Some(BETWEEN_LISTS), "between lists".to_owned()),
            (None, format!("{} primitives show", seen.len())),
        ];
        (image, Legend { title: "Visible edges".to_owned(), rows })
    }

    /// A triangle takes the class of the ground at its middle. `class` gives a rank, a colour and a label.
    fn ground(&self, title: &str, class: impl Fn(Ground) -> (u32, Rgb, String)) -> Result<(RgbaImage, Legend), Error> {
        let (surfaces, recording) = (self.scene().surfaces().ok_or(Error::NoSurfaceMap)?, self.recording());
        let beneath = self.beneath_blending()?;
        let ground_of = |item| {
            let corners = recording.corners_of(recording.triangle_of(item)?)?;
            surfaces.ground_at((corners.iter().sum::<DVec3>() / 3.0).as_vec3().into())
        };
        // Most triangles of a large track show no pixel.
        let classes = vec![OnceCell::new(); self.items().len()];
        let class_of = |item: usize| classes[item].get_or_init(|| ground_of(item).map(&class)).as_ref();
        let mut pixels = BTreeMap::new();
        let image = self.repaint(|x, y, color| {
            let mut layers = std::iter::once(self.picture()).chain(&beneath);
            match layers.find_map(|picture| class_of(picture.author(x, y)?)) {
                Some(class) => {
                    pixels.entry(class.0).or_insert((class, 0)).1 += 1;
                    palette::mix(class.1, palette::grey(color), 0.2)
                }
                None => palette::mix(BLACK, palette::grey(color), 0.4),
            }
        });
        let rows =
            pixels.values().map(|((_, color, label), count)| (Some(*color), format!("{} {label}", self.share(*count))));
        let rows = rows.chain([(Some([56; 3]), "not in the surface mesh".to_owned())]).collect();
        Ok((image, Legend { title: title.to_owned(), rows }))
    }
}
