//! What source code gives for one track: linked segments and the names and lines behind their bytes.
//!
//! The level-script runner binds these segments in place of reading a ROM.

use std::collections::BTreeMap;
use std::sync::Arc;

use gfxlens_gbi::memory::Segment;
use gfxlens_scene::{SourceLine, Symbols};

use crate::build_report::BuildReport;
use crate::description::Color;

/// The line of each key at the top of a description.
pub type KeyLines = BTreeMap<String, Arc<SourceLine>>;

/// The line that holds the byte at `offset`, from 1.
pub(crate) fn line_number(text: &str, offset: usize) -> u32 {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32 + 1
}

/// One track, linked from source. Nothing in it is mirrored or patched: the loader does that.
#[derive(Clone)]
pub struct Assets {
    /// The vertices as stored, 14 bytes each. The loader expands them into segment 4.
    pub stored_vertices: Vec<u8>,
    /// Segments 5, 6, 7 and 9 as the game would hold them, and 3 and 0xD as far as there is data for them.
    ///
    /// Segment 7 is what unpacking would give, so its tile sizes have no origin. Segment 3 is the track's
    /// [`actor_textures`](crate::description::Track::actor_textures) end to end. Segment 0xD may be absent, or zero
    /// but for a stand-in palette: the loader walks each actor's lists, and leaves out and reports the actors that
    /// lack data.
    pub segments: BTreeMap<Segment, Vec<u8>>,
    /// Names and source lines. Vertices have their addresses in segment 4, after expansion.
    pub symbols: Arc<dyn Symbols>,
    /// The colours of the sky, if the source has its own. They outrank the description's.
    pub sky: Option<[Color; 4]>,
    /// Where the user's files give what a key of the description does.
    pub key_lines: KeyLines,
    /// What the user should hear once, such as that stand-in textures are in use. Each is a whole sentence. Front
    /// ends drop repeats, so a note that holds for every track should not name the track.
    pub notes: Vec<String>,
    /// Whether a build of the source would run as it reads.
    pub build: BuildReport,
}
