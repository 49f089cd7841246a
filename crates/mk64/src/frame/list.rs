//! Collects a frame's commands and the structures that they point to.

use gfxlens_gbi::{COMMAND_SIZE, Command, GeometryMode, Matrix, rdp};
use gfxlens_memory::{PhysicalAddr, Rdram, SegmentedAddr};
use glam::Mat4;

use super::{Frame, Reason, Root};
use crate::ViewError;
use crate::course::MICROCODE;

/// Matrices, vertices and lights lie between the list and the colour image.
const DATA: u32 = 0x8_0000;
const PIPE_SYNC: u64 = 0xE700_0000_0000_0000;

#[derive(Default)]
pub(super) struct FrameList {
    commands: Vec<u8>,
    data: Vec<u8>,
    roots: Vec<Root>,
    /// Whether something may have been drawn since the last pipe sync.
    is_drawing: bool,
}

impl FrameList {
    /// Adds a command, after a pipe sync if it changes state that earlier drawing may still need.
    pub(super) fn word(&mut self, word: u64) {
        let command = MICROCODE.decode(word);
        let draws = matches!(
            command,
            Command::Call { .. } | Command::TrianglePair { .. } | Command::Rdp(rdp::Command::FillRectangle { .. })
        );
        if self.is_drawing && !draws && matches!(command, Command::Rdp(_) | Command::OtherMode { .. }) {
            self.commands.extend(PIPE_SYNC.to_be_bytes());
            self.is_drawing = false;
        }
        self.commands.extend(word.to_be_bytes());
        self.is_drawing |= draws;
    }

    pub(super) fn words(&mut self, words: &[u64]) {
        words.iter().for_each(|&word| self.word(word));
    }

    pub(super) fn push(&mut self, command: impl Into<Command>) {
        self.word(MICROCODE.encode(&command.into()).expect("a frame uses only commands of its microcode"));
    }

    pub(super) fn set(&mut self, flags: GeometryMode) {
        self.push(Command::set_geometry_mode(flags));
    }

    pub(super) fn clear(&mut self, flags: GeometryMode) {
        self.push(Command::clear_geometry_mode(flags));
    }

    /// Makes these the only geometry modes.
    pub(super) fn replace_modes(&mut self, flags: GeometryMode) {
        self.clear(GeometryMode(u32::MAX));
        self.set(flags);
    }

    pub(super) fn call(&mut self, list: SegmentedAddr, reason: Reason) {
        self.roots.push(Root { command: Frame::ENTRY.plus(self.commands.len() as u32), list, reason });
        self.push(Command::Call { address: list });
    }

    /// Stores a structure, and gives its address in segment 0.
    pub(super) fn store(&mut self, bytes: &[u8]) -> SegmentedAddr {
        let address = SegmentedAddr(DATA).plus(self.data.len() as u32);
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(COMMAND_SIZE), 0);
        address
    }

    fn matrix(&mut self, matrix: Mat4, projection: bool, load: bool) {
        // glam's columns are the RSP's rows, since the RSP multiplies row vectors. Like the SDK, we round towards zero.
        let fixed = Matrix(matrix.to_cols_array_2d().map(|row| row.map(|element| (element * 65536.0) as i32)));
        let address = self.store(&fixed.encode());
        self.push(Command::Matrix { address, projection, load, push: false });
    }

    /// Loads the product of `matrices`, the last of which acts first, and leaves the multiplying to the RSP.
    pub(super) fn projection(&mut self, matrices: &[Mat4]) {
        matrices.iter().enumerate().for_each(|(index, &matrix)| self.matrix(matrix, true, index == 0));
    }

    pub(super) fn model_view(&mut self, matrix: Mat4) {
        self.matrix(matrix, false, true);
    }

    pub(super) fn write_to(self, rdram: &mut Rdram) -> Result<Vec<Root>, ViewError> {
        let fits = |bytes: &[u8], start: u32, end: u32| bytes.len() <= (end - start) as usize;
        if !fits(&self.commands, Frame::ENTRY.get(), DATA) || !fits(&self.data, DATA, Frame::COLOR_IMAGE.get()) {
            return Err(ViewError::TooMuchToDraw);
        }
        rdram.write(Frame::ENTRY, &self.commands);
        rdram.write(PhysicalAddr::new(DATA), &self.data);
        Ok(self.roots)
    }
}
