//! Goes through a recording in order, with the state of the RSP and the RDP at each step.

use std::convert::Infallible;

use gfxlens_gbi::macros::command_text;
use gfxlens_gbi::rdp::{self, Item, TextureRectangle};
use gfxlens_gbi::{Command, GeometryMode, Microcode};
use gfxlens_rsp::{Origin, Step, Submitted};

use super::{Recording, State, TextureLoad, indices};

/// One execution of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// Where it is.
    pub position: Position,
    /// Its first word.
    pub word: u64,
    /// The microcode that read it.
    pub microcode: Microcode,
}

/// Where a command is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// In a display list.
    List(Origin),
    /// At this index among ready RDP commands.
    Stream(usize),
    /// At this index among the RDP commands of a microcode that is not interpreted, and made by this command.
    Emitted(usize, Origin),
}

impl Cause {
    /// Where it is, if it is in a list.
    pub fn origin(self) -> Option<Origin> {
        match self.position {
            Position::List(origin) | Position::Emitted(_, origin) => Some(origin),
            Position::Stream(_) => None,
        }
    }

    /// Its first word as a macro.
    pub fn text(self) -> String {
        match self.position {
            Position::List(_) => command_text(self.microcode, self.word),
            // The RDP ignores an opcode's top two bits, and the macros have them set.
            Position::Stream(_) | Position::Emitted(..) => {
                command_text(self.microcode, rdp::Command::decode(self.word).encode())
            }
        }
    }
}

impl From<&Step> for Cause {
    fn from(step: &Step) -> Self {
        Self { position: Position::List(step.origin), word: step.word, microcode: step.origin.microcode }
    }
}

/// The kinds of primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One triangle or two that the RSP is to set up.
    Triangles,
    /// A triangle that is given as RDP words.
    ReadyTriangle,
    /// `G_TEXRECT`.
    TextureRectangle,
    /// `G_FILLRECT`.
    FillRectangle,
}

/// What a drawing command gives the RDP, apart from its position. Two are equal only if they meet the same state too, so
/// a run of triangles need be looked at only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Primitive {
    /// Its kind.
    pub shape: Shape,
    /// Whether it has colours.
    pub has_shade: bool,
    /// Whether it has depths.
    pub has_depth: bool,
    /// If it has texture coordinates: its first tile, and the number of mip levels less one.
    pub texture: Option<(u8, u8)>,
    state_version: u32,
}

/// What happens next in a frame.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The frame's list starts, or a list is called. A branch does not count.
    Enter,
    /// That list is over.
    Leave,
    /// A command of a list has run on the RSP. What it sent to the RDP comes next.
    Command(&'a Step, Command),
    /// The RDP is about to carry out a command that draws nothing, with what that loads, if it does.
    Rdp(Cause, rdp::Command, Option<&'a TextureLoad>),
    /// Something is drawn, or would be from another camera. The triangles are those that the RSP was asked for.
    Draw(Cause, Primitive, &'a [Submitted]),
}

impl Recording {
    /// Calls `visit` with each event, and the state that it meets.
    pub fn replay(&self, mut visit: impl FnMut(Event, &State)) {
        let Ok(()) = self.try_replay::<Infallible>(|event, state| {
            visit(event, state);
            Ok(())
        });
    }

    /// The same, up to the first error.
    pub fn try_replay<E>(&self, mut visit: impl FnMut(Event, &State) -> Result<(), E>) -> Result<(), E> {
        let mut state = State::new(self.scene.task().map(|task| task.segments).unwrap_or_default());
        if !self.is_interpreted() {
            for (index, item) in self.run.stream.iter().enumerate() {
                replay_item(self.cause_of(index), item, u64::MAX, &mut state, &mut visit)?;
            }
            return Ok(());
        }
        let mut depth = 0;
        for step in &self.log.steps {
            // A step runs between any return and the next call, so the depth tells both. `G_LOAD_UCODE` may end many lists.
            let before = std::mem::replace(&mut depth, self.run.calls[step.origin.visit].depth);
            for _ in 0..depth.abs_diff(before) {
                visit(if depth > before { Event::Enter } else { Event::Leave }, &state)?;
            }
            self.replay_step(step, &mut state, &mut visit)?;
        }
        if depth == 1 { visit(Event::Leave, &state) } else { Ok(()) }
    }

    fn replay_step<E>(
        &self,
        step: &Step,
        state: &mut State,
        visit: &mut impl FnMut(Event, &State) -> Result<(), E>,
    ) -> Result<(), E> {
        let (cause, command) = (Cause::from(step), step.command());
        state.follow_rsp(cause, command, step.geometry_mode);
        visit(Event::Command(step, command), state)?;
        let named_modes = match command {
            Command::Triangle { .. } | Command::TrianglePair { .. } | Command::Quad { .. } => {
                let [has_shade, has_depth] =
                    [GeometryMode::SHADE, GeometryMode::ZBUFFER].map(|flag| step.geometry_mode.contains(flag));
                let (texture, state_version) = (step.texture, state.version);
                let primitive = Primitive { shape: Shape::Triangles, has_shade, has_depth, texture, state_version };
                return visit(Event::Draw(cause, primitive, &self.log.triangles[indices(&step.triangles)]), state);
            }
            Command::OtherMode { half, shift, width, .. } => half.mask(shift, width),
            _ => u64::MAX,
        };
        for index in indices(&step.items) {
            // An item of several words is the work of the command that sent the first.
            let cause = if self.run.origins[index] == step.origin { cause } else { self.cause_of(index) };
            replay_item(cause, &self.run.stream[index], named_modes, state, visit)?;
        }
        Ok(())
    }

    /// The command behind an item of the stream. The word is the RDP's, so an address in it is physical.
    pub fn cause_of(&self, item: usize) -> Cause {
        let mut words = Vec::new();
        self.run.stream[item].encode(&mut words);
        match self.run.origins.get(item) {
            Some(&origin) if !self.is_interpreted() => {
                Cause { position: Position::Emitted(item, origin), word: words[0], microcode: Microcode::default() }
            }
            Some(&origin) => Cause { position: Position::List(origin), word: words[0], microcode: origin.microcode },
            None => Cause { position: Position::Stream(item), word: words[0], microcode: Microcode::default() },
        }
    }

    /// The command at a place in a list, as memory holds it.
    pub fn cause_at(&self, origin: Origin) -> Cause {
        let word = self.scene.rdram().read_array(origin.at.physical).map_or(0, u64::from_be_bytes);
        Cause { position: Position::List(origin), word, microcode: origin.microcode }
    }
}

/// `named_modes` are the bits of the other modes that the command means to set, if it sets any.
fn replay_item<E>(
    cause: Cause,
    item: &Item,
    named_modes: u64,
    state: &mut State,
    visit: &mut impl FnMut(Event, &State) -> Result<(), E>,
) -> Result<(), E> {
    let state_version = state.version;
    let rectangle = |shape, texture| Primitive { shape, has_shade: false, has_depth: false, texture, state_version };
    let primitive = match *item {
        Item::Triangle(ref triangle) => Primitive {
            shape: Shape::ReadyTriangle,
            has_shade: triangle.has_shade,
            has_depth: triangle.has_depth,
            texture: triangle.has_texture.then_some((triangle.tile, triangle.level)),
            state_version,
        },
        Item::TextureRectangle(words) => {
            rectangle(Shape::TextureRectangle, Some((TextureRectangle::decode(words).tile, 0)))
        }
        Item::Word(word) => match rdp::Command::decode(word) {
            rdp::Command::FillRectangle { .. } => rectangle(Shape::FillRectangle, None),
            command => {
                let load = state.textures.load_by(cause, command, state.version);
                visit(Event::Rdp(cause, command, load.as_ref()), state)?;
                state.follow_rdp(cause, command, load, named_modes);
                return Ok(());
            }
        },
    };
    visit(Event::Draw(cause, primitive, &[]), state)
}
