//! Puts segment 7 through the checkout's packer, and reports what that and the game's loading do not keep.

use gfxlens_c_source::{Code, Program};
use gfxlens_gbi::macros::Printer;
use gfxlens_gbi::{COMMAND_SIZE, Command, rdp};
use gfxlens_scene::SourceLine;

use super::super::Checkout;
use super::code::{CodeFile, Digest, Reading};
use super::{MAX_FAULTS, line_at, line_of};
use crate::build_report::{BuildFault, BuildFaultKind, BuildReport, ChangedCode, Correction};
use crate::formats::CourseVertex;
use crate::formats::packed::{Loss, LossKind, Packer};
use crate::lists::MICROCODE;
use crate::segments::{GEOMETRY_LISTS, STORED_GEOMETRY};

const PACKER_FILE: &str = "tools/displaylist_packer.c";
/// The hash of each version's tokens, less the size of its buffer.
const VERSIONS: [(u32, Packer); 2] = [(0x951C_39B2, Packer::Original), (0xB693_FDA9, Packer::Revised)];
const BUFFER: &[&str] = &["uint8_t", "data", "["];
const USUAL_BUFFER_SIZE: u32 = 50_000;
/// The unedited source has these origins of tiles, where the game scrolls a texture. Packing loses them to no effect.
const RETAIL_ORIGINS: [(&str, [u16; 2]); 6] = [
    ("dks_jungle_parkway", [0, 0xD4]),
    ("dks_jungle_parkway", [0, 0xD7]),
    ("koopa_troopa_beach", [0, 0x6C]),
    ("koopa_troopa_beach", [0, 0x84]),
    ("koopa_troopa_beach", [0xFFD, 3]),
    ("royal_raceway", [0, 0xEB]),
];

/// The checkout's packer.
pub(super) struct PackerSource {
    version: Packer,
    /// It does not check this.
    buffer_size: u32,
    buffer_line: Option<SourceLine>,
    /// If it is none of the known versions.
    change: Option<ChangedCode>,
}

impl PackerSource {
    /// A sparse checkout may lack it, and is taken to have the first version, which keeps the least.
    pub(super) fn read(checkout: &Checkout) -> Self {
        let mut packer =
            Self { version: Packer::Original, buffer_size: USUAL_BUFFER_SIZE, buffer_line: None, change: None };
        let hash = match &*checkout.code.get(&checkout.tree, PACKER_FILE) {
            Reading::Absent => return packer,
            Reading::Failed(_) => 0,
            Reading::Read(CodeFile { code, .. }) => packer.read_code(code),
        };
        match VERSIONS.iter().find(|&&(known, _)| known == hash) {
            Some(&(_, version)) => packer.version = version,
            None => {
                let message = "the packer has been edited, so segment 7 is not checked against it, and is drawn as it \
                               is written";
                let file = checkout.root().join(PACKER_FILE);
                let line = SourceLine { symbol: "pack".to_owned(), offset: 0, file, line: 1 };
                let id = Digest::of(PACKER_FILE).finish();
                packer.change = Some(ChangedCode { message: message.to_owned(), line, id, hash });
            }
        }
        packer
    }

    /// Finds the size of the buffer, and gives the hash of the rest.
    fn read_code(&mut self, code: &Code) -> u32 {
        let size_at = (0..code.count()).find(|&index| code.has_at(index, BUFFER)).map(|index| index + BUFFER.len());
        if let Some(index) = size_at {
            self.buffer_size = code.number(index).unwrap_or(USUAL_BUFFER_SIZE);
            self.buffer_line = code.locate(index).map(|location| line_of("pack", &location));
        }
        let mut hash = Digest::default();
        for index in (0..code.count()).filter(|&index| Some(index) != size_at) {
            hash.add_token(code, index);
        }
        hash.finish()
    }

    /// A line with its hash, if that is a new one.
    pub(super) fn record(&self) -> String {
        self.change.as_ref().map(|change| format!("{PACKER_FILE} {:08x}\n", change.hash)).unwrap_or_default()
    }

    /// Segment 7 as the game unpacks it, and the source's command behind each of its own if any has moved.
    pub(super) fn pack(&self, dir: &str, program: &Program, report: &mut BuildReport) -> (Vec<u8>, Vec<usize>) {
        let source = program.segment(GEOMETRY_LISTS);
        let word = |index: usize| u64::from_be_bytes(source.as_chunks().0[index]);
        let mut built = self.version.build(source);
        built.losses.retain(|loss| !is_retail_origin(dir, word(loss.index), loss.kind));
        if let Some(change) = &self.change {
            report.changed_code.push(change.clone());
            return (if built.losses.is_empty() { built.lists } else { source.to_vec() }, Vec::new());
        }

        for &Loss { index, kind } in built.losses.iter().take(MAX_FAULTS) {
            // One macro may be many commands.
            if let Some(line) = line_at(program, GEOMETRY_LISTS.at((index * COMMAND_SIZE) as u32))
                && report.faults.last().is_none_or(|last| (&last.line.file, last.line.line) != (&line.file, line.line))
            {
                let message = loss_message(word(index), kind);
                report.faults.push(BuildFault { kind: BuildFaultKind::Unpackable, message, line, correction: None });
            }
        }
        self.check_buffer(built.stream.len(), program, report);

        let count = source.len() / COMMAND_SIZE;
        report.has_shifted_lists = !built.sources.iter().copied().eq(0..count);
        // The lists that the game calls past the end are there to be run, and to fail.
        built.lists.resize(built.lists.len().max(source.len()), 0);
        (built.lists, if report.has_shifted_lists { built.sources } else { Vec::new() })
    }

    fn check_buffer(&self, size: usize, program: &Program, report: &mut BuildReport) {
        if size > self.buffer_size as usize
            && let Some(line) = self.buffer_line.clone().or_else(|| line_at(program, GEOMETRY_LISTS.at(0)))
        {
            let (old, new) = (self.buffer_size, size.next_power_of_two());
            let message = format!(
                "the lists pack to {size} bytes, which overflows the {old} of `data` in {PACKER_FILE}; write {new} there"
            );
            let correction = self.buffer_line.is_some().then(|| Correction { old: None, new: new.to_string() });
            report.faults.push(BuildFault { kind: BuildFaultKind::Unpackable, message, line, correction });
        }
    }
}

fn is_retail_origin(dir: &str, word: u64, kind: LossKind) -> bool {
    let (Command::Rdp(rdp::Command::SetTileSize { region }), LossKind::Changed(into)) = (MICROCODE.decode(word), kind)
    else {
        return false;
    };
    let without_origin = rdp::Command::SetTileSize { region: rdp::TileRegion { s_low: 0, t_low: 0, ..region } };
    into == without_origin.encode() && RETAIL_ORIGINS.contains(&(dir, [region.s_low, region.t_low]))
}

fn loss_message(word: u64, kind: LossKind) -> String {
    use rdp::Command::{LoadBlock, SetTextureImage, SetTile, SetTileSize, SyncLoad, SyncTile};
    let fate = match kind {
        LossKind::Changed(into) => {
            let mut text = String::new();
            Printer::new(MICROCODE).print(&[into], &mut text);
            format!("turns this into {text}")
        }
        LossKind::Dropped => "drops this in silence, so calls of all later lists miss".to_owned(),
        LossKind::Rejected => "prints an error for this, and the build goes on with broken lists".to_owned(),
    };
    let rule = match MICROCODE.decode(word) {
        Command::Rdp(SetTextureImage { .. } | SyncLoad | LoadBlock { .. }) => {
            "it takes a load only as gsDPSetTextureImage, gsDPTileSync, gsDPSetTile, gsDPLoadSync and gsDPLoadBlock, \
             of a 16-bit texture of segment 5 that is 32x32, 64x32 or 32x64; put any other"
        }
        Command::Rdp(SyncTile | SetTile { .. } | SetTileSize { .. }) => {
            "it takes a tile only as gsDPTileSync, gsDPSetTile and gsDPSetTileSize, with no origin or shift, for a \
             16-bit texture that is 32x32, 64x32 or 32x64; put any other"
        }
        Command::Vertices { .. } => {
            "it loads only from 0x04000000 on, and only into the slots from 0; put any other load"
        }
        _ => "put it",
    };
    format!("the packer {fate}; {rule} in a list of course_data.c, which is not packed")
}

/// The game gives every vertex of segment 4 an alpha of 255. The unedited source has 0 in that byte.
pub(super) fn check_alphas(program: &Program, report: &mut BuildReport) {
    let vertices = program.segment(STORED_GEOMETRY).as_chunks::<{ CourseVertex::SIZE }>().0.iter().enumerate();
    for (index, [.., alpha]) in vertices.filter(|(_, [.., alpha])| !matches!(*alpha, 0 | u8::MAX)).take(MAX_FAULTS) {
        if let Some(line) = line_at(program, STORED_GEOMETRY.at((index * CourseVertex::SIZE) as u32)) {
            let message = format!(
                "the game loads this vertex with an alpha of 255, and not {alpha}; write 0 there, and for an alpha of \
                 its own use a Vtx in course_data.c"
            );
            report.faults.push(BuildFault { kind: BuildFaultKind::Unpackable, message, line, correction: None });
        }
    }
}
