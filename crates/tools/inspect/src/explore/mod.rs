//! One static page for a track. The page builds itself from data, and sets every name as text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gfxlens::{Course, Diagnostic, RenderOptions, Renderer, RgbaImage, Size, SourceLine, View};
use gfxlens_mk64::Frame;
use gfxlens_page::Page;
use gfxlens_scene::Surfaces;
use indexmap::IndexSet;
use jpeg_encoder::{ColorType, Encoder};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Error, Inspection, Node, Totals, palette};

/// PNGs would make the page five times as large.
const JPEG_QUALITY: u8 = 88;
/// Of all the views' trees together.
const MAX_ROWS: usize = 1_000_000;
const MODULES: [&str; 8] = [
    include_str!("track.js"),
    include_str!("catalog.js"),
    include_str!("map.js"),
    include_str!("picture.js"),
    include_str!("table.js"),
    include_str!("details.js"),
    include_str!("search.js"),
    include_str!("main.js"),
];

/// What `track.js` reads.
#[derive(Serialize)]
struct Data<'a> {
    height: u32,
    map: Value,
    name: &'a str,
    notes: Vec<String>,
    strings: Vec<String>,
    views: Vec<ViewData>,
    width: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ViewData {
    direction: String,
    eye: [i32; 3],
    jpeg: String,
    look_at: [i32; 3],
    problems: Vec<String>,
    runs: String,
    section: u8,
    /// For each node: its depth; the strings of its address, symbol, line and reason; and its figures.
    tree: Vec<[u64; 11]>,
}

/// A view whose strings have no numbers yet.
struct DrawnView {
    view: ViewData,
    tree: Node,
    diagnostics: Vec<Diagnostic>,
}

/// One row of [`ViewData::tree`]. Each text gets a number, since views have most of them in common.
fn row(depth: usize, Node { list, reason, visits, totals, .. }: &Node, strings: &mut IndexSet<String>) -> [u64; 11] {
    let symbol = list.source.as_ref().map(|source| source.symbol.clone());
    let texts = [Some(list.address.to_string()), symbol, list.source.as_ref().map(SourceLine::brief), reason.clone()];
    let [address, symbol, line, reason] = texts.map(|text| strings.insert_full(text.unwrap_or_default()).0 as u64);
    let Totals { commands, triangles, drawn, texture_bytes, pixels, .. } = *totals;
    let [visits, commands, triangles, drawn, pixels] = [*visits, commands, triangles, drawn, pixels].map(u64::from);
    [depth as u64, address, symbol, line, reason, visits, commands, triangles, drawn, texture_bytes, pixels]
}

/// The page, and what came up while its views were drawn, each thing once. Faulty commands are skipped.
pub fn explore(renderer: &Renderer, course: &Course) -> Result<(String, Vec<Diagnostic>), Error> {
    let rows = AtomicUsize::new(0);
    let drawn_views = renderer.try_map(&course.every_camera(), Size::CONSOLE, |renderer, &camera| {
        let drawn = draw(renderer, course, &View { camera, ..View::default() })?;
        let count = drawn.tree.walk().count();
        if rows.fetch_add(count, Relaxed) + count > MAX_ROWS {
            return Err(Error::TooMany { what: "nodes in the call trees of all views", limit: MAX_ROWS });
        }
        Ok(drawn)
    })?;
    let (mut views, mut diagnostics, mut strings) = (Vec::new(), Vec::<Diagnostic>::new(), IndexSet::new());
    for DrawnView { view, tree, diagnostics: found } in drawn_views {
        let tree = tree.walk().map(|(depth, node)| row(depth, node, &mut strings)).collect();
        views.push(ViewData { tree, ..view });
        Diagnostic::merge(&mut diagnostics, found);
    }
    let (width, height) = Size::CONSOLE.dimensions();
    let (notes, strings) = (course.notes().sentences(), Vec::from_iter(strings));
    let data = Data { height, map: map(course), name: course.name(), notes, strings, views, width };
    let page = Page { markup: include_str!("page.html"), style: include_str!("page.css"), modules: &MODULES };
    Ok((page.with_data(&data), diagnostics))
}

fn draw(renderer: &Renderer, course: &Course, view: &View) -> Result<DrawnView, Error> {
    let Frame { scene, viewpoint, .. } = course.frame_to_read(view).map_err(gfxlens::Error::from)?;
    let inspection = Inspection::new(renderer, &scene, RenderOptions { keep_going: true, ..RenderOptions::default() })?;
    let (tree, owners) = inspection.tree_with_owners()?;
    let picture = inspection.picture();
    let nodes: Vec<_> = picture.positions().map(|(x, y)| picture.author(x, y).map_or(0, |item| owners[item])).collect();
    let rendering = inspection.rendering();
    let view = ViewData {
        section: viewpoint.section.map_or(0, |(section, _)| section),
        direction: viewpoint.direction.to_string(),
        eye: viewpoint.eye.map(|it| it as i32),
        look_at: viewpoint.look_at.map(|it| it as i32),
        jpeg: BASE64_STANDARD.encode(jpeg(&rendering.image)),
        runs: BASE64_STANDARD.encode(runs(&nodes)),
        problems: rendering.diagnostics.iter().map(|it| format!("{}: {}", it.severity, it.message)).collect(),
        tree: Vec::new(),
    };
    Ok(DrawnView { view, tree, diagnostics: rendering.diagnostics.clone() })
}

fn jpeg(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    Encoder::new(&mut bytes, JPEG_QUALITY)
        .encode(image, image.width() as u16, image.height() as u16, ColorType::Rgba)
        .expect("the picture is of the console's size, and memory takes any write");
    bytes
}

/// Each run's value and length, seven bits to a byte, lowest first, with the top bit set where more follow.
fn runs(values: &[usize]) -> Vec<u8> {
    const MORE_FOLLOW: u8 = 0x80;
    let mut bytes = Vec::new();
    for mut number in values.chunk_by(|a, b| a == b).flat_map(|run| [run[0], run.len()]) {
        while number >= MORE_FOLLOW.into() {
            bytes.push(number as u8 | MORE_FOLLOW);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes
}

/// SVG paths in x and z: the floors of each section, with 0 for those that have none, and the driving lines.
fn map(course: &Course) -> Value {
    let mut floors = BTreeMap::<u8, String>::new();
    for ([a, b, c], ground) in course.floors() {
        let path = floors.entry(ground.section.unwrap_or(0)).or_default();
        let _ = write!(path, "M{} {} {} {} {} {}z", a[0], a[2], b[0], b[2], c[0], c[2]);
    }
    let floors = floors.iter().map(
        |(&section, path)| json!({ "section": section, "path": path, "colour": palette::distinct(section.into()) }),
    );
    let lines =
        course.paths().iter().map(|path| path.iter().map(|it| [it.position[0], it.position[2]]).collect::<Vec<_>>());
    json!({ "floors": floors.collect::<Value>(), "lines": lines.collect::<Vec<_>>() })
}
