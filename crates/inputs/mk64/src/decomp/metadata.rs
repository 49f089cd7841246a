//! A track's `yamls/courses/*_metadata.yml`, from which the build makes the game's tables.

use gfxlens_scene::SourceLine;

use super::tree::Tree;
use crate::assets::line_number;
use crate::description::{Color, Track, whole_number};

const FOLDER: &str = "yamls/courses";
const SKY_KEYS: [&str; 2] = ["sky_colors", "sky_colors2"];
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
        let stem = if dir == "koopa_troopa_beach" { "koopa_beach" } else { dir };
        let name = format!("{FOLDER}/{stem}_metadata.yml");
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

    /// What it says that a frame does not follow, each with its message.
    pub(super) fn departures(&self, track: &Track) -> Vec<(Array<'_>, String)> {
        let mut departures = Vec::new();
        if let Some(table) = self.array("path_table") {
            let described = track.paths.iter().filter_map(|path| Some(path.symbol.as_ref()?.name.as_str()));
            if !table.items.iter().copied().filter(|&name| name != NO_PATH).eq(described) {
                let message = "path_table names other driving lines than the retail ones, which gfxlens goes on using";
                departures.push((table, message.to_owned()));
            }
        }
        for key in SKY_KEYS {
            if let Some(array) = self.array(key).filter(|array| array.colors().is_none()) {
                departures.push((array, format!("{key} is not six numbers, so gfxlens draws the retail sky")));
            }
        }
        departures
    }

    /// From the top of the screen to its bottom, with the line of the first two.
    pub(super) fn sky(&self) -> Option<([Color; 4], SourceLine)> {
        let [Some(upper), Some(lower)] = SKY_KEYS.map(|key| self.array(key)) else { return None };
        let ([top, above], [below, bottom]) = (upper.colors()?, lower.colors()?);
        Some(([top, above, below, bottom], upper.line))
    }
}

impl Array<'_> {
    fn colors(&self) -> Option<[Color; 2]> {
        // The game keeps 16 bits of each channel, and draws with the low 8.
        let channels: Vec<_> =
            self.items.iter().map(|item| Some(whole_number::<i32>(item)? as u8)).collect::<Option<_>>()?;
        let (&[first, second], []) = channels.as_chunks() else { return None };
        Some([Color(first), Color(second)])
    }
}
