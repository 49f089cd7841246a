//! What the script that lays out segment 5 for the linker, and the rules of `make`, ask of a track's list of textures.

use gfxlens_c_source::Program;
use gfxlens_scene::SourceLine;

use super::super::Checkout;
use super::super::compile::{OFFSETS_FILE, track_file};
use super::super::textures::Slot;
use super::line_of_texture;
use crate::assets::line_number;
use crate::build_report::{BuildFault, BuildFaultKind, BuildReport};

const SCRIPT: &str = "tools/linkonly_generator.py";
const MAKE_RULES: &str = "assets/include/other_textures.mk";
/// It bounds the search for the end of a row.
const MAX_ROW_BYTES: usize = 512;
/// How the script spells the list's last row.
const END_OF_LIST: &str = "0x00000000";

pub(super) fn check(checkout: &Checkout, dir: &str, program: &Program, textures: &[Slot], report: &mut BuildReport) {
    let [script, rules] = [SCRIPT, MAKE_RULES].map(|name| checkout.tree.text(name).ok().flatten().unwrap_or_default());
    let mut faults = Vec::new();
    if script.contains("texture_map") {
        faults.extend(unlisted(&script, program, textures));
    }
    if !rules.is_empty() {
        faults.extend(unconverted(&rules, program, textures));
    }
    if script.contains("texture_regex")
        && let Ok(Some(source)) = checkout.tree.text(&track_file(dir, OFFSETS_FILE))
    {
        faults.extend(misread_row(&source, program, textures));
    }
    for (line, message) in faults {
        report.faults.push(BuildFault { kind: BuildFaultKind::UnlistedTexture, message, line, correction: None });
    }
}

/// The script has a table of the textures' files, and stops at one that it lacks.
fn unlisted(script: &str, program: &Program, textures: &[Slot]) -> Vec<(SourceLine, String)> {
    /// It finds the files of these by their names.
    const FOUND_BY_NAME: &str = "MooMooFarm";
    let words: foldhash::HashSet<_> = script.split(['"', '\'']).collect();
    let mut faults = Vec::new();
    for (index, slot) in textures.iter().enumerate() {
        let name = slot.texture.name.as_str();
        if !(name.is_empty() || name.contains(FOUND_BY_NAME) || words.contains(name))
            && let Some(line) = line_of_texture(program, index)
        {
            faults.push((line, format!("the build stops at {name}; add it to `texture_map` in {SCRIPT}")));
        }
    }
    faults
}

/// The script includes each texture as C, which `make` converts only if a rule names the file.
fn unconverted(rules: &str, program: &Program, textures: &[Slot]) -> Vec<(SourceLine, String)> {
    let files: foldhash::HashSet<_> = rules.split(|it: char| it.is_whitespace() || it == '/' || it == '\\').collect();
    let mut faults = Vec::new();
    for (index, slot) in textures.iter().enumerate() {
        if let Some(stem) = slot.texture.stem.as_ref().and_then(|stem| stem.strip_prefix("textures/standalone/"))
            && let file = format!("{stem}.inc.c")
            && !files.contains(file.as_str())
            && let Some(line) = line_of_texture(program, index)
        {
            faults.push((line, format!("the build lacks {file}; add it to the track's textures in {MAKE_RULES}")));
        }
    }
    faults
}

/// The script reads the list as text, so it can find other rows than the compiler does.
fn misread_row(source: &str, program: &Program, textures: &[Slot]) -> Option<(SourceLine, String)> {
    const CONSEQUENCE: &str = "so the lists load other textures from here on";
    let mut rows = rows_in(source);
    for (index, slot) in textures.iter().enumerate() {
        let (name, line) = (slot.texture.name.as_str(), line_of_texture(program, index)?);
        match rows.next() {
            Some((row, _)) if row == name || name.is_empty() => {}
            Some((row, offset)) if !row.starts_with('{') && line_number(source, offset) < line.line => {
                let message = format!("{SCRIPT} counts this row for {row}, {CONSEQUENCE}; delete it");
                return Some((SourceLine { line: line_number(source, offset), ..line }, message));
            }
            _ => {
                let advice = format!("write it as `{{ {name}, SIZE, SIZE, 0x0 }}`, with those spaces");
                return Some((line, format!("{SCRIPT} misreads this row, {CONSEQUENCE}; {advice}")));
            }
        }
    }
    // A row after the last moves nothing, but the build still looks for its texture.
    let (row, offset) = rows.next()?;
    let line = SourceLine { line: line_number(source, offset), ..line_of_texture(program, 0)? };
    Some((line, format!("{SCRIPT} counts this row for {row}, though the compiler does not; delete it")))
}

/// The first word of each four after a brace, with its offset. Comments and conditionals mean nothing to the script,
/// and a brace with no space after it may count as a part of that word.
fn rows_in(source: &str) -> impl Iterator<Item = (&str, usize)> {
    source.match_indices('{').filter_map(|(offset, _)| {
        let rest = &source[offset + 1..];
        let words: Vec<_> =
            rest[..rest.floor_char_boundary(MAX_ROW_BYTES)].split_once('}')?.0.split_whitespace().collect();
        let [name, stored_size, size, _] = words[..] else { return None };
        let is_row = stored_size.ends_with(',') && size.ends_with(',');
        name.strip_suffix(',').filter(|&name| is_row && name != END_OF_LIST).map(|name| (name, offset))
    })
}
