//! A track's `yamls/courses/*_metadata.yml`, from which the build makes the game's tables.

use gfxlens_scene::SourceLine;

use super::lists::line_number;
use super::tree::Tree;
use crate::description::{Color, Track};

const FOLDER: &str = "yamls/courses";
const NO_PATH: &str = "&nullPath";

/// It is empty if the checkout lacks the file.
pub(super) struct Metadata {
    text: String,
    /// The file's first line.
    top: SourceLine,
}

/// The value of a key, in brackets or with a dash on each line.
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
        let rest = rest.trim_start();
        let items: Vec<_> = match rest.strip_prefix('[') {
            Some(row) => row.split(']').next()?.split(',').collect(),
            None => rest
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map_while(|line| line.trim().strip_prefix("- "))
                .collect(),
        };
        let items = items.into_iter().map(|item| item.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty());
        let line =
            SourceLine { symbol: key.to_owned(), line: line_number(&self.text, before.len()), ..self.top.clone() };
        Some(Array { items: items.collect(), line })
    }

    /// What it says that a frame does not follow: other driving lines than the description's, or an unreadable sky.
    pub(super) fn departures(&self, track: &Track) -> Vec<(Array<'_>, &'static str)> {
        let mut departures = Vec::new();
        if let Some(table) = self.array("path_table") {
            let described = track.paths.iter().filter_map(|path| Some(path.symbol.as_ref()?.name.as_str()));
            if !table.items.iter().copied().filter(|&name| name != NO_PATH).eq(described) {
                departures.push((table, "names other driving lines than the retail ones, which gfxlens goes on using"));
            }
        }
        if let (Some(colors), None) = (self.array("sky_colors"), self.sky()) {
            departures.push((colors, "or sky_colors2 is not six numbers, so gfxlens draws the retail sky"));
        }
        departures
    }

    /// From the top of the screen to its bottom, with the line of the first two.
    pub(super) fn sky(&self) -> Option<([Color; 4], SourceLine)> {
        let (upper, lower) = (self.array("sky_colors")?, self.array("sky_colors2")?);
        let mut channels = Vec::new();
        for item in upper.items.iter().chain(&lower.items) {
            // The game keeps 16 bits of each, and draws with the low 8.
            channels.push(number(item)? as u8);
        }
        let (&[top, above, below, bottom], []) = channels.as_chunks() else { return None };
        Some(([top, above, below, bottom].map(Color), upper.line))
    }
}

/// In decimal, or after `0x`.
pub(super) fn number(item: &str) -> Option<u16> {
    match item.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16).ok(),
        None => item.parse().ok(),
    }
}
