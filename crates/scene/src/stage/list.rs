//! Collects a frame's commands and the structures that they point to.

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SEGMENT_COUNT, Segment, SegmentTable, SegmentedAddr};
use gfxlens_gbi::microcode::Dialect;
use gfxlens_gbi::other_mode::{CycleType, RenderMode};
use gfxlens_gbi::rdp::{Image, ImageFormat, Rectangle, TexelSize};
use gfxlens_gbi::{COMMAND_SIZE, Command, GeometryMode, Light, LookAtAxis, Matrix, Microcode, Viewport, rdp};
use gfxlens_rsp::Task;
use glam::Mat4;

use super::{COLOR_IMAGE, DEPTH_IMAGE, ENTRY, FARTHEST};
use crate::{Lens, Scene, Size};

/// Matrices, vertices and lights lie between the list and the colour image.
const DATA: u32 = 0x8_0000;
const WIDTH: u16 = Size::CONSOLE.dimensions().0 as u16;
const HEIGHT: u16 = Size::CONSOLE.dimensions().1 as u16;

/// Lets all of an image be drawn to.
pub const SCISSOR_TO_SCREEN: rdp::Command =
    rdp::Command::SetScissor { bounds: up_to(WIDTH, HEIGHT), field: false, odd: false };
/// Covers all of an image in fill mode, where a rectangle includes its last row and column.
pub const FILL_SCREEN: rdp::Command = rdp::Command::FillRectangle { bounds: up_to(WIDTH - 1, HEIGHT - 1) };

const fn up_to(right: u16, bottom: u16) -> Rectangle {
    Rectangle { left: 0, top: 0, right: right << 2, bottom: bottom << 2 }
}

/// Makes one of the frame's images the colour image.
pub fn draw_to(image: PhysicalAddr) -> rdp::Command {
    let address = SegmentedAddr(image.get());
    let image = Image { format: ImageFormat::Rgba, size: TexelSize::Bits16, width: WIDTH, address };
    rdp::Command::SetColorImage { image }
}

/// A list for [`ENTRY`].
#[derive(Clone, Debug)]
pub struct ListBuilder {
    microcode: Microcode,
    commands: Vec<u8>,
    data: Vec<u8>,
    /// Whether something may have been drawn since the last pipe sync.
    is_drawing: bool,
}

/// The commands or their structures do not fit below the colour image.
#[derive(Clone, Copy, Debug)]
pub struct Overflow;

impl ListBuilder {
    /// An empty list.
    pub fn new(microcode: Microcode) -> Self {
        Self { microcode, commands: Vec::new(), data: Vec::new(), is_drawing: false }
    }

    /// Adds a command, after a pipe sync if it changes state that earlier drawing may still need.
    pub fn word(&mut self, word: u64) {
        let command = self.microcode.decode(word);
        let draws = matches!(
            command,
            Command::Call { .. } | Command::TrianglePair { .. } | Command::Rdp(rdp::Command::FillRectangle { .. })
        );
        if self.is_drawing && !draws && matches!(command, Command::Rdp(_) | Command::OtherMode { .. }) {
            self.commands.extend(rdp::Command::SyncPipe.encode().to_be_bytes());
            self.is_drawing = false;
        }
        self.commands.extend(word.to_be_bytes());
        self.is_drawing |= draws;
    }

    /// Adds commands, as [`push`](Self::push) does.
    pub fn extend(&mut self, commands: impl IntoIterator<Item = impl Into<Command>>) {
        for command in commands {
            self.push(command);
        }
    }

    /// Adds a command. A plain microcode must have it; the others lack some that mean nothing to them, such as a matrix
    /// to S2DEX, and those are left out.
    pub fn push(&mut self, command: impl Into<Command>) {
        match self.microcode.encode(&command.into()) {
            Ok(word) => self.word(word),
            Err(error) => assert!(self.microcode.row().dialect != Dialect::Plain, "{error}"),
        }
    }

    /// Sets geometry modes.
    pub fn set(&mut self, flags: GeometryMode) {
        self.push(Command::set_geometry_mode(flags));
    }

    /// Clears geometry modes.
    pub fn clear(&mut self, flags: GeometryMode) {
        self.push(Command::clear_geometry_mode(flags));
    }

    /// Makes these the only geometry modes, besides the one that F3DLX needs in order to clip.
    pub fn replace_modes(&mut self, flags: GeometryMode) {
        self.clear(self.microcode.all_geometry_modes());
        self.set(flags | self.microcode.row().clips_under);
    }

    /// Where the next command goes.
    pub fn next_address(&self) -> PhysicalAddr {
        ENTRY.plus(self.commands.len() as u32)
    }

    /// Calls a list, and gives the address of the call.
    pub fn call(&mut self, address: SegmentedAddr) -> PhysicalAddr {
        let command = self.next_address();
        self.push(Command::Call { address });
        command
    }

    /// Stores a structure, and gives its address in segment 0.
    pub fn store(&mut self, bytes: &[u8]) -> SegmentedAddr {
        let address = SegmentedAddr(DATA).plus(self.data.len() as u32);
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(COMMAND_SIZE), 0);
        address
    }

    /// Loads a viewport.
    pub fn viewport(&mut self, viewport: Viewport) {
        let is_f3dex3 = self.microcode.row().dialect == Dialect::F3dex3;
        let address = self.store(&if is_f3dex3 { viewport.to_f3dex3() } else { viewport }.encode());
        self.push(Command::Viewport { address });
    }

    /// Loads the directions for texture generation.
    pub(super) fn look_at(&mut self, [x, y]: [Light; 2]) {
        if self.microcode.row().dialect == Dialect::F3dex3 {
            let pair = [x, y].map(|Light { direction: [x, y, z], .. }| [x, y, z, 0].map(i8::cast_unsigned));
            let address = self.store(pair.as_flattened());
            return self.push(Command::LookAtPair { address });
        }
        for (axis, light) in [(LookAtAxis::X, x), (LookAtAxis::Y, y)] {
            let address = self.store(&light.encode());
            self.push(Command::LookAt { axis, address });
        }
    }

    fn matrix(&mut self, matrix: Mat4, projection: bool, load: bool) {
        // glam's columns are the RSP's rows, since the RSP multiplies row vectors. Like the SDK, we round towards zero.
        let fixed = Matrix(matrix.to_cols_array_2d().map(|row| row.map(|element| (element * 65536.0) as i32)));
        let address = self.store(&fixed.encode());
        self.push(Command::Matrix { address, projection, load, push: false });
    }

    /// Loads the product of `matrices`, the last of which acts first, and leaves the multiplying to the RSP.
    pub fn projection(&mut self, matrices: &[Mat4]) {
        for (index, &matrix) in matrices.iter().enumerate() {
            self.matrix(matrix, true, index == 0);
        }
    }

    /// Loads the modelview matrix.
    pub fn model_view(&mut self, matrix: Mat4) {
        self.matrix(matrix, false, true);
    }

    /// Sets every segment.
    pub fn set_segments(&mut self, bases: &SegmentTable) {
        for segment in (0..SEGMENT_COUNT as u8).map(Segment::new) {
            self.push(Command::SetSegment { segment, base: bases.resolve(segment.at(0)).get() });
        }
    }

    /// Sets the viewport and the scissor, and fills the depth image and then the colour image.
    pub(super) fn clear_images(&mut self, viewport: Viewport, backdrop: [u8; 3]) {
        let [red, green, blue] = backdrop.map(|channel| u32::from(channel >> 3));
        let pixel = red << 11 | green << 6 | blue << 1 | 1;
        self.push(rdp::Command::SyncPipe);
        self.viewport(viewport);
        self.push(SCISSOR_TO_SCREEN);
        self.push(rdp::Command::SetDepthImage { address: SegmentedAddr(DEPTH_IMAGE.get()) });
        self.push(RenderMode::NOOP);
        self.push(CycleType::Fill);
        for (image, value) in [(DEPTH_IMAGE, FARTHEST), (COLOR_IMAGE, pixel << 16 | pixel)] {
            self.push(draw_to(image));
            self.push(rdp::Command::SetFillColor { value });
            self.push(FILL_SCREEN);
        }
    }

    /// Ends the frame, and makes a scene of it and of the memory that it reads.
    pub fn finish(self, mut rdram: Rdram, lens: Lens) -> Result<Scene, Overflow> {
        let task = Task { microcode: self.microcode, ..Task::new(SegmentedAddr(ENTRY.get())) };
        self.write(&mut rdram)?;
        Ok(Scene::of_list(rdram, task).with_lens(lens))
    }

    /// Ends the frame, and puts it into memory.
    pub(super) fn write(mut self, rdram: &mut Rdram) -> Result<(), Overflow> {
        self.push(rdp::Command::SyncFull);
        self.push(Command::End);
        let fits = |bytes: &[u8], start: u32, end: u32| bytes.len() <= (end - start) as usize;
        if !fits(&self.commands, ENTRY.get(), DATA) || !fits(&self.data, DATA, COLOR_IMAGE.get()) {
            return Err(Overflow);
        }
        rdram.write(ENTRY, &self.commands);
        rdram.write(PhysicalAddr::new(DATA), &self.data);
        Ok(())
    }
}
