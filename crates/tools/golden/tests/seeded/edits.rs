//! One-line edits to data that is in use.

use std::ops::RangeInclusive;

use fastrand::Rng;
use gfxlens_golden::Cause;
use regex_lite::{Captures, Regex};

use crate::source::{Change, Line};
use crate::uses::Uses;

/// How many lines are tried before a kind gives up.
const TRIES: usize = 50;

pub(crate) struct Edit {
    pub(crate) change: Change,
    /// The cause must be one of these.
    pub(crate) causes: &'static [Cause],
    pub(crate) array: String,
    /// A finding must quote one of these.
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) is_deletion: bool,
}

type Maker = fn(&Uses, &mut Rng) -> Option<Edit>;

pub(crate) const KINDS: [(&str, Maker); 14] = [
    ("call_dropped", |uses, rng| deletion(&uses.calls, rng, "gsSPDisplayList", &[Cause::CallDropped])),
    ("call_added", call_added),
    ("vertex_moved", |uses, rng| nudge(&uses.vertices, rng, &[Cause::Vertices])),
    ("vertex_inserted", vertex_inserted),
    ("triangle_dropped", |uses, rng| deletion(&uses.triangles, rng, "gsSP[12]Triangles?", &[Cause::Commands])),
    ("triangle_flipped", triangle_flipped),
    ("render_mode", render_mode),
    ("combiner", combiner),
    ("texture_swapped", texture_swapped),
    ("table_entry", table_entry),
    ("surface", surface),
    ("path_point", |uses, rng| nudge(&uses.path_points, rng, &[Cause::Path])),
    ("spawn", |uses, rng| nudge(&uses.spawns, rng, &[Cause::Spawn])),
    ("vertex_recoloured", vertex_recoloured),
];

/// A random line that matches, with the match replaced by something else.
fn replacement(
    lines: &[Line],
    rng: &mut Rng,
    pattern: &str,
    causes: &'static [Cause],
    mut replace: impl FnMut(&Captures, &mut Rng) -> String,
) -> Option<Edit> {
    let pattern = Regex::new(pattern).unwrap();
    (0..TRIES).find_map(|_| {
        let line = rng.choice(lines)?;
        let text = line.text();
        let edited = pattern.replace(&text, |captures: &Captures| replace(captures, rng)).into_owned();
        let (array, lines, is_deletion) = (line.array.clone(), line.number..=line.number, edited.is_empty());
        (edited != text).then(|| Edit { change: line.replaced_by([edited]), causes, array, lines, is_deletion })
    })
}

fn deletion(lines: &[Line], rng: &mut Rng, name: &str, causes: &'static [Cause]) -> Option<Edit> {
    replacement(lines, rng, &format!(r"^\s*{name}\([^()]*\),$"), causes, |_, _| String::new())
}

/// Moves the first point of a line along x.
fn nudge(lines: &[Line], rng: &mut Rng, causes: &'static [Cause]) -> Option<Edit> {
    replacement(lines, rng, r"(\{ *-?\w+),", causes, |found, rng| format!("{} + {},", &found[1], rng.u8(1..40)))
}

fn vertex_recoloured(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    // Its s too, since a vertex may have no use for one of the two.
    let pattern = r"(\}, (?:0, )?\{ *-?\w+)(.*\{ *(?:MACRO_COLOR_FLAG\()?)(\w+)";
    let replace = |found: &Captures, _: &mut Rng| format!("{} + 8{}({} ^ 0x40)", &found[1], &found[2], &found[3]);
    replacement(&uses.vertices, rng, pattern, &[Cause::Vertices], replace)
}

/// Every later vertex of the array moves up by one.
fn vertex_inserted(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    let (index, after) = (rng.usize(..uses.vertices.len()), 8);
    let line = uses
        .vertices
        .get(index)
        .filter(|it| uses.vertices.get(index + after).is_some_and(|next| next.array == it.array))?;
    let inserted = Regex::new(r"(\{ *-?\w+, *-?\w+)").unwrap().replace(&line.text(), "$1 + 77").into_owned();
    let change = line.replaced_by([inserted, line.text()]);
    Some(Edit {
        change,
        causes: &[Cause::Vertices],
        array: line.array.clone(),
        lines: line.number..=line.number,
        is_deletion: false,
    })
}

fn call_added(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    let is_call = |line: &&Line| line.text().trim().starts_with("gsSPDisplayList(") && line.text().ends_with("),");
    let line = (0..TRIES).find_map(|_| rng.choice(&uses.calls).filter(is_call))?;
    let change = line.replaced_by([line.text(), line.text()]);
    let lines = line.number..=line.number + 1;
    Some(Edit { change, causes: &[Cause::CallAdded], array: line.array.clone(), lines, is_deletion: false })
}

fn triangle_flipped(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    let replace = |found: &Captures, _: &mut Rng| format!("{}{}, {},", &found[1], &found[3], &found[2]);
    replacement(&uses.triangles, rng, r"(gsSP[12]Triangles?\()(\d+), (\d+),", &[Cause::Commands], replace)
}

fn render_mode(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    replacement(&uses.render_modes, rng, r"gsDPSetRenderMode\([^()]*\)", &[Cause::Commands], |_, rng| {
        let mode = rng.choice(["ZB_OPA_DECAL", "RA_ZB_OPA_SURF", "AA_ZB_SUB_SURF"]).unwrap();
        format!("gsDPSetRenderMode(G_RM_{mode}, G_RM_{mode}2)")
    })
}

fn combiner(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    replacement(&uses.combiners, rng, r"gsDPSetCombineMode\([^()]*\)", &[Cause::Commands], |_, rng| {
        let mode = rng.choice(["G_CC_PRIMITIVE", "G_CC_BLENDIA", "G_CC_REFLECTRGB"]).unwrap();
        format!("gsDPSetCombineMode({mode}, {mode})")
    })
}

fn texture_swapped(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    let pattern = r"(gsDPSetTextureImage\(.*, )(\w+)\)";
    let regex = Regex::new(pattern).unwrap();
    // Not an address, and not one of an actor's, whose name only its own file knows.
    let mut names: Vec<_> =
        uses.texture_images.iter().filter_map(|it| Some(regex.captures(&it.text())?[2].to_owned())).collect();
    names.retain(|name| name.starts_with(['g', 't']));
    let replace =
        |found: &Captures, rng: &mut Rng| format!("{}{})", &found[1], rng.choice(&names).map_or(&found[2], |it| it));
    replacement(&uses.texture_images, rng, pattern, &[Cause::Texels], replace)
}

fn table_entry(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    (0..TRIES).find_map(|_| {
        let (line, list, triangles) = rng.choice(&uses.table_entries)?;
        let (_, other, _) = rng.choice(&uses.table_entries).filter(|(_, _, others)| others != triangles)?;
        let pattern = format!(r"\b{}\b", list.array);
        replacement(std::slice::from_ref(line), rng, &pattern, &[Cause::TableEntry], |_, _| other.array.clone())
    })
}

fn surface(uses: &Uses, rng: &mut Rng) -> Option<Edit> {
    let replace = |found: &Captures, _: &mut Rng| format!("{}({} ^ 9),", &found[1], &found[2]);
    replacement(&uses.surfaces, rng, r"(\{ *\w+, *)(\w+),", &[Cause::Surface], replace)
}
