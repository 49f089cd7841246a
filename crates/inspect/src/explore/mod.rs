//! One static page for a track. The page builds itself from data, and sets every name as text.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gfxlens::{Course, Diagnostic, RenderOptions, Renderer, RgbaImage, Size, View, layers};
use jpeg_encoder::{ColorType, Encoder};
use serde_json::{Value, json};

use crate::callers::scene_of_entry;
use crate::inspection::positions;
use crate::{Error, Inspection, Node, Totals, palette};

/// PNGs would make the page five times as large.
const JPEG_QUALITY: u8 = 88;

struct Page {
    view: Value,
    tree: Node,
    diagnostics: Vec<Diagnostic>,
}

/// The page, and what came up while its views were drawn, each thing once. Faulty commands are skipped.
pub fn explore(renderer: &Renderer, course: &Course) -> Result<(String, Vec<Diagnostic>), Error> {
    let pages = renderer.map(&course.every_camera(), Size::CONSOLE, |renderer, &camera| {
        page(renderer, course, &View { camera, ..View::default() })
    });
    let (mut views, mut diagnostics) = (Vec::new(), Vec::<Diagnostic>::new());
    let (mut strings, mut numbers) = (Vec::new(), HashMap::new());
    let mut intern = |text: String| {
        *numbers.entry(text).or_insert_with_key(|text| {
            strings.push(text.clone());
            strings.len() - 1
        })
    };
    for page in pages {
        let Page { mut view, tree, diagnostics: found } = page?;
        let rows = tree.walk().map(|(depth, node)| {
            let Totals { commands, triangles, drawn, texture_bytes, pixels, .. } = node.totals;
            let source = node.list.source.as_ref();
            let symbol = intern(source.map(|source| source.symbol.clone()).unwrap_or_default());
            let file = source.map(|it| format!("{}:{}", it.file.file_name().unwrap_or_default().display(), it.line));
            let (line, reason) = (intern(file.unwrap_or_default()), intern(node.reason.clone().unwrap_or_default()));
            let address = intern(node.list.address.to_string());
            json!([
                depth,
                address,
                symbol,
                line,
                reason,
                node.visits,
                commands,
                triangles,
                drawn,
                texture_bytes,
                pixels
            ])
        });
        view["tree"] = rows.collect();
        views.push(view);
        for diagnostic in found {
            if diagnostics.iter().all(|known| known.message != diagnostic.message) {
                diagnostics.push(diagnostic);
            }
        }
    }
    let (width, height) = Size::CONSOLE.dimensions();
    let notes = gfxlens::notices(std::slice::from_ref(course));
    let data = json!({
        "name": course.name(), "notes": notes, "width": width, "height": height, "map": map(course), "strings": strings,
        "views": views,
    });
    // With no `<` in it, no name can end the script element.
    let data = data.to_string().replace('<', "\\u003c");
    let (shell, style, script) = (include_str!("page.html"), include_str!("page.css"), include_str!("page.js"));
    let data = format!("<script id=\"data\" type=\"application/json\">{data}</script>");
    Ok((format!("{shell}<style>\n{style}</style>\n{data}\n<script>\n{script}</script>\n"), diagnostics))
}

fn page(renderer: &Renderer, course: &Course, view: &View) -> Result<Page, Error> {
    let scene = scene_of_entry(course, view)?;
    let inspection = Inspection::new(renderer, &scene, RenderOptions { keep_going: true, ..RenderOptions::default() })?;
    let (tree, owners) = inspection.tree_with_owners()?;
    let picture = inspection.picture();
    let nodes: Vec<_> = positions(picture).map(|(x, y)| picture.author(x, y).map_or(0, |item| owners[item])).collect();
    let viewpoint = scene.viewpoint().expect("a course's scene has a viewpoint");
    let rendering = inspection.rendering();
    let view = json!({
        "section": viewpoint.section.map_or(0, |(section, _)| section),
        "direction": viewpoint.direction.to_string(),
        "eye": viewpoint.eye.map(|it| it as i32),
        "lookAt": viewpoint.look_at.map(|it| it as i32),
        "jpeg": BASE64_STANDARD.encode(jpeg(&rendering.image)),
        "runs": BASE64_STANDARD.encode(runs(&nodes)),
        "problems": rendering.diagnostics.iter().map(|it| format!("{}: {}", it.severity, it.message)).collect::<Value>(),
    });
    Ok(Page { view, tree, diagnostics: rendering.diagnostics.clone() })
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
    let mut bytes = Vec::new();
    for mut number in values.chunk_by(|a, b| a == b).flat_map(|run| [run[0], run.len()]) {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes
}

/// SVG paths in x and z: the floors of each section, with 0 for those that have none, and the driving lines.
fn map(course: &Course) -> Value {
    let track = layers::course(course);
    let mut floors = BTreeMap::<u8, String>::new();
    for ([a, b, c], ground) in track.floors() {
        let path = floors.entry(ground.section.unwrap_or(0)).or_default();
        let _ = write!(path, "M{} {} {} {} {} {}z", a[0], a[2], b[0], b[2], c[0], c[2]);
    }
    let floors = floors.iter().map(
        |(&section, path)| json!({ "section": section, "path": path, "colour": palette::distinct(section.into()) }),
    );
    let lines =
        track.paths().iter().map(|path| path.iter().map(|it| [it.position[0], it.position[2]]).collect::<Vec<_>>());
    json!({ "floors": floors.collect::<Value>(), "lines": lines.collect::<Vec<_>>() })
}
