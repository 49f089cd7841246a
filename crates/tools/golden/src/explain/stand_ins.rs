//! Textures that are real on one side and stand-ins on the other. That is seldom an edit: Git ignores a checkout's
//! extracted textures, so one machine has them and the next does not.

use super::clue::{Clue, Rank};
use super::{Evidence, TextureName};

/// The tags that make one finding of all such textures.
const ABSENT: &str = "real textures are absent";
const PRESENT: &str = "real textures are present";

/// The clue about a texture that has become a stand-in, or has ceased to be one.
pub(super) fn swap(then: &TextureName, now: &TextureName, clue: &Clue) -> Option<Clue> {
    let (tag, summary) = match (then.is_stand_in, now.is_stand_in) {
        (false, true) => {
            (ABSENT, format!("textures such as {} are absent, and stand-ins take their place", now.symbol))
        }
        (true, false) => (PRESENT, format!("textures such as {} were stand-ins, and are now present", now.symbol)),
        _ => return None,
    };
    Some(Clue { rank: Rank::Shared, tag: tag.to_owned(), span: 0..0, summary, ..clue.clone() })
}

/// What the owner of a suite can do about such textures.
pub(crate) fn advice_on_stand_ins(evidence: &[Evidence]) -> impl Iterator<Item = String> {
    let advice = [
        (
            ABSENT,
            "The goldens were stored with textures that are absent here. Git ignores a checkout's extracted PNGs: \
             extract them here too, or add --rom FILE, or store the goldens from a fresh clone.",
        ),
        (
            PRESENT,
            "The goldens were stored with stand-ins for textures that are present here, as PNGs or through --rom. \
             Goldens that are updated here pass only where those textures are too.",
        ),
    ];
    let is_found = |tag: &str| evidence.iter().flat_map(|view| &view.clues).any(|clue| clue.tag == tag);
    advice.into_iter().filter(move |(tag, _)| is_found(tag)).map(|(_, advice)| advice.to_owned())
}
