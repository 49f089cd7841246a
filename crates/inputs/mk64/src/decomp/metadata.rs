//! A track's `yamls/courses/*_metadata.yml`, from which the build makes the game's tables.

use gfxlens_scene::SourceLine;

use super::lists::line_number;
use super::tree::Tree;
use crate::description::Color;

const FOLDER: &str = "yamls/courses";

/// It is empty if the checkout lacks the file.
pub(super) struct Metadata {
    text: String,
    /// The file's first line.
    top: SourceLine,
}

/// The value of a key, if that is an array in brackets.
pub(super) struct Array<'a> {
    pub(super) items: Vec<&'a str>,
    pub(super) line: SourceLine,
}

impl Metadata {
    pub(super) fn read(tree: &Tree, dir: &str) -> Self {
        let name = format!("{FOLDER}/{dir}_metadata.yml");
        let top = SourceLine { symbol: String::new(), offset: 0, file: tree.root.join(&name), line: 1 };
        let text = tree.text(&name).ok().flatten().unwrap_or_default();
        let without_comments = text.lines().flat_map(|line| [line.split('#').next().unwrap_or_default(), "\n"]);
        Self { text: without_comments.collect(), top }
    }

    pub(super) fn array(&self, key: &str) -> Option<Array<'_>> {
        let (before, rest) = self.text.split_once(&format!(" {key}:"))?;
        let (inside, _) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
        let items = inside.split(',').map(|item| item.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty());
        let line = line_number(&self.text, before.len());
        Some(Array { items: items.collect(), line: SourceLine { symbol: key.to_owned(), line, ..self.top.clone() } })
    }

    /// From the top of the screen to its bottom, with the line of the first two.
    pub(super) fn sky(&self) -> Option<([Color; 4], SourceLine)> {
        let (upper, lower) = (self.array("sky_colors")?, self.array("sky_colors2")?);
        let mut channels = Vec::new();
        for item in upper.items.iter().chain(&lower.items) {
            // The game keeps 16 bits of each, and draws with the low 8.
            channels.push(number(item)? as u8);
        }
        let colors: [[u8; 3]; 4] = channels.as_chunks().0.try_into().ok()?;
        Some((colors.map(Color), upper.line))
    }
}

/// In decimal, or after `0x`.
pub(super) fn number(item: &str) -> Option<u16> {
    match item.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16).ok(),
        None => item.parse().ok(),
    }
}
