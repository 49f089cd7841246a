//! Whether the game that a checkout builds would run a track as its source reads.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::contents::{Fact, Spot, Topic};
use gfxlens_scene::text::counted;
use gfxlens_scene::{Notes, SourceLine};

/// What stands between a track's source and the built game. It is empty for any input but a checkout.
#[derive(Clone, Debug, Default)]
pub struct BuildReport {
    /// Each of these breaks the build, or the track in the built game.
    pub faults: Vec<BuildFault>,
    /// The code that gfxlens stands in for, and that is no longer what it knows.
    pub changed_code: Vec<ChangedCode>,
    /// Whether there is a build at all. Segment 7 then goes through a packer, which takes only some commands.
    pub is_of_a_checkout: bool,
    /// Whether packing has left lists at other addresses than their calls have.
    pub has_shifted_lists: bool,
    /// The lists that the game's code calls beside those of the section tables, in any mode and in the credits.
    pub other_lists: Vec<String>,
    /// The objects whose addresses the unedited code counts on.
    pub(crate) numbered: Vec<(SegmentedAddr, String)>,
}

/// One line that has to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildFault {
    /// What sort of fault it is.
    pub kind: BuildFaultKind,
    /// What is wrong, and what to do.
    pub message: String,
    /// The line. In the game's code, its symbol is the function.
    pub line: SourceLine,
    /// The mend, if it is to replace one word of that line.
    pub correction: Option<Correction>,
}

/// The sorts of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildFaultKind {
    /// The build drops, changes or rejects a command or a vertex.
    Unpackable,
    /// The game's code names a list or a texture by an address that it no longer has.
    MovedList,
    /// A list loads vertices from an address that they no longer have.
    MovedVertices,
    /// A header or a table tells the game to make room for less than the track has.
    StaleSize,
    /// The build's own table of textures lacks one, or its script misreads the track's list.
    UnlistedTexture,
}

/// A word of the source, and what to write in its place.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Correction {
    /// A number or a name. It is absent if the number is worked out, and so need not stand in the line.
    pub old: Option<String>,
    /// What is right.
    pub new: String,
}

/// A function of the game, or a tool of the build, that differs from every version that gfxlens knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedCode {
    /// What has changed, and what follows from that.
    pub message: String,
    /// Where it begins.
    pub line: SourceLine,
    /// Tells this function from the track's others.
    pub id: u32,
    /// Of what it does for this track. Layout, comments and the addresses of lists do not go in.
    pub hash: u32,
}

impl fmt::Display for BuildFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line.file.display(), self.line.line, self.message)
    }
}

impl BuildReport {
    /// An object whose address the game's code counts on, and that moves with a change of size at `address`.
    pub fn numbered_after(&self, address: SegmentedAddr) -> Option<&str> {
        let moves = |at: SegmentedAddr| at.segment() == address.segment() && at > address;
        self.numbered.iter().find(|(at, _)| moves(*at)).map(|(_, name)| name.as_str())
    }

    /// The first fault of each kind, and then how many more there are.
    pub fn summary(&self) -> Vec<String> {
        let firsts = self.faults.chunk_by(|one, other| one.kind == other.kind).map(|kind| kind[0].to_string());
        let mut lines: Vec<_> = firsts.collect();
        if self.faults.len() > lines.len() {
            lines.push(format!("`gfxlens lint` lists {}", counted(self.faults.len() - lines.len(), "more fault")));
        }
        lines
    }

    pub(crate) fn add_to(&self, notes: &mut Notes, track: &str) {
        if !self.faults.is_empty() {
            notes.warn(format!("{track} is broken in the built game: {}.", self.summary().join(". ")));
        }
        if let [ChangedCode { message, line, .. }, rest @ ..] = &self.changed_code[..] {
            let mut sentence = format!("{}:{}: {message}.", line.file.display(), line.line);
            if !rest.is_empty() {
                sentence += &format!(" `gfxlens lint` lists {} for {track}.", counted(rest.len(), "more such edit"));
            }
            notes.warn(sentence);
        }
    }

    /// Code that is as gfxlens knows it gives no fact, so a checkout's goldens hold for its ROM and for later commits.
    pub(crate) fn facts(&self) -> impl Iterator<Item = Fact> {
        self.changed_code.iter().map(|code| Fact {
            topic: Topic::Code,
            text: code.message.clone(),
            settings: vec![code.hash.cast_signed()],
            at: None,
            line: Some(code.line.clone().into()),
            spots: vec![Spot { detail: code.id.cast_signed(), ..Spot::default() }],
        })
    }
}
