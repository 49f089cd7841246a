//! What gfxlens knows of the game's functions: `data/code.txt`, which describes its own form.

use gfxlens_gbi::memory::SegmentedAddr;

use super::packed_list_name;
use crate::segments::GEOMETRY_LISTS;

const VALID: &str = "a test reads all of data/code.txt";

/// The part of the table for one track.
#[derive(Default)]
pub(super) struct KnownTrack {
    /// Its constant in the game's switches.
    pub(super) case: &'static str,
    pub(super) functions: Vec<KnownFunction>,
    /// The lists that the game calls outside a race for one player.
    pub(super) other_lists: Vec<String>,
    /// The tracks whose code calls a list through a symbol of this one.
    pub(super) borrowers: Vec<&'static str>,
}

pub(super) struct KnownFunction {
    pub(super) file: &'static str,
    pub(super) name: &'static str,
    /// Whether the track's description stands for it. If not, only its numbers matter.
    pub(super) is_described: bool,
    /// The hash of each version.
    pub(super) shapes: Vec<u32>,
    /// What its numbers stand for, in their order.
    pub(super) targets: Vec<Target>,
}

/// A list or a texture that the game's code names by its address.
pub(super) struct Target {
    pub(super) name: String,
    /// Its address in the unedited game.
    pub(super) retail: SegmentedAddr,
    /// The symbol of another track that the code has for that address.
    pub(super) alias: Option<&'static str>,
}

impl KnownTrack {
    /// It is empty for a folder that is no track of the game.
    pub(super) fn of(table: &'static str, dir: &str) -> Self {
        let mut known = Self::default();
        let mut file = "";
        for line in section(table, dir).lines() {
            let mut words = line.split_ascii_whitespace();
            match words.next() {
                Some("case") => known.case = words.next().expect(VALID),
                Some("file") => file = words.next().expect(VALID),
                Some("also-calls") => known.other_lists.extend(words.map(|word| list_name(dir, word))),
                Some("lends-to") => known.borrowers.extend(words),
                Some(role) => {
                    let (name, shapes) = (words.next().expect(VALID), words.next().expect(VALID));
                    known.functions.push(KnownFunction {
                        file,
                        name,
                        is_described: role == "described",
                        shapes: shapes.split(',').map(hexadecimal).collect(),
                        targets: words.map(|word| target(dir, word)).collect(),
                    });
                }
                None => {}
            }
        }
        known
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = &Target> {
        self.functions.iter().flat_map(|function| &function.targets)
    }
}

/// What follows `[dir]` in a table, up to the next such heading.
pub(super) fn section(table: &'static str, dir: &str) -> &'static str {
    let rest = table.split_once(&format!("\n[{dir}]")).map_or("", |(_, rest)| rest);
    rest.split_once('[').map_or(rest, |(own, _)| own)
}

pub(super) fn hexadecimal(digits: &str) -> u32 {
    u32::from_str_radix(digits, 16).expect("a test reads all of the tables in data/")
}

fn list_name(dir: &str, word: &str) -> String {
    if word.contains('_') { word.to_owned() } else { packed_list_name(dir, word) }
}

fn target(dir: &str, word: &'static str) -> Target {
    let Some((name, place)) = word.split_once('@') else {
        return Target { name: packed_list_name(dir, word), retail: GEOMETRY_LISTS.at(hexadecimal(word)), alias: None };
    };
    let (address, alias) = place.split_once('=').map_or((place, None), |(address, alias)| (address, Some(alias)));
    Target { name: name.to_owned(), retail: SegmentedAddr(hexadecimal(address)), alias }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::built_in;

    #[test]
    fn each_list_of_segment_7_that_a_description_calls_is_known_by_its_number() {
        for track in (0..).map_while(built_in) {
            let known = KnownTrack::of(super::super::Tables::RETAIL.code, &track.dir);
            assert!(known.case.starts_with("COURSE_"), "{}", track.dir);
            let targets: Vec<_> = known.targets().collect();
            for place in track.steps().filter_map(|step| step.call.as_ref()) {
                let (name, address) = (&place.symbol.as_ref().unwrap().name, place.address.unwrap());
                let is_known = targets.iter().any(|target| (&target.name, target.retail) == (name, address));
                assert_eq!(is_known, address.segment() == GEOMETRY_LISTS, "{name}");
            }
        }
    }
}
