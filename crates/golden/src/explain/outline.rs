//! What a frame runs, list by list, in terms that do not depend on addresses.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use gfxlens::layers::gbi::rdp::{self, Image, Item, Tile, decode_stream};
use gfxlens::layers::gbi::{COMMAND_SIZE, Command, Light, Matrix, Vertex, Viewport};
use gfxlens::layers::memory::{Rdram, SegmentTable};
use gfxlens::layers::rdp as processor;
use gfxlens::layers::rsp::{self, Observer, Origin, Task, Visit, VisitId};
use gfxlens::{PhysicalAddr, Scene, SegmentedAddr, layers};
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// Every command that holds an address has it in its low half.
const ALL_BUT_ADDRESS: u64 = !0xFFFF_FFFF;
/// Four times texture memory. A broken load can read megabytes, and its rows after this many bytes are passed over.
const MOST_HASHED_BYTES: usize = 16 << 10;

/// The top 24 bits of an XXH3-64. Manifests hold these, so what goes into each must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digest(pub(crate) u32);

impl Digest {
    pub(crate) const DIGITS: usize = 6;

    fn of(bytes: &[u8]) -> Self {
        Self((xxh3_64(bytes) >> (64 - 4 * Self::DIGITS)) as u32)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$x}", self.0, Self::DIGITS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LoadKind {
    Vertices,
    Texels,
    /// Matrices, lights and viewports.
    Data,
}

/// A list with all that it calls. The target of a branch counts as the next call of the list above, so that a chain of
/// branches does not nest.
///
/// The root stands for the frame. In a game's frame, it is the list that the game builds.
pub(crate) struct List {
    /// Its symbol, or else its address.
    pub(crate) name: String,
    /// Of its commands other than calls, with their addresses as zero.
    pub(crate) commands: Digest,
    /// Of how many of those come before each call, unless none do.
    pub(crate) order: Option<Digest>,
    pub(crate) loads: Vec<(LoadKind, Digest)>,
    pub(crate) calls: Vec<Arc<List>>,
    /// Stands for all that it holds and calls.
    pub(super) content: u64,
    /// The same, with the names.
    pub(crate) id: u64,
    /// Empty in a manifest.
    pub(super) found: Found,
}

/// Where the parts of a list are in this run.
#[derive(Default)]
pub(super) struct Found {
    pub(super) start: SegmentedAddr,
    pub(super) steps: Vec<Step>,
    /// Parallel to [`List::loads`].
    pub(super) loads: Vec<Load>,
    /// Parallel to [`List::calls`].
    pub(super) calls: Vec<SegmentedAddr>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) at: SegmentedAddr,
    pub(super) word: u64,
    /// The word without any address.
    pub(super) plain: u64,
}

pub(super) struct Load {
    /// The command that loads.
    pub(super) at: SegmentedAddr,
    /// The command that gives the address: the same one, or a `G_SETTIMG`.
    pub(super) pointer: Step,
    pub(super) address: SegmentedAddr,
    start: PhysicalAddr,
    extent: Extent,
}

enum Extent {
    Bytes(usize),
    Texels(processor::Load),
}

impl Load {
    fn rows(&self) -> Vec<Range<u32>> {
        match &self.extent {
            &Extent::Bytes(len) => std::iter::once(self.start.get()..self.start.get() + len as u32).collect(),
            Extent::Texels(load) => {
                let mut bytes = 0;
                load.rows()
                    .take_while(|row| {
                        bytes += row.len();
                        bytes - row.len() < MOST_HASHED_BYTES
                    })
                    .collect()
            }
        }
    }

    pub(super) fn bytes(&self, rdram: &Rdram) -> Vec<u8> {
        let mut bytes = Vec::new();
        for row in self.rows() {
            bytes.extend_from_slice(&rdram.read_or_zero(PhysicalAddr::new(row.start), row.len()));
        }
        bytes
    }

    /// The address of one of the [bytes](Self::bytes).
    pub(super) fn address_of(&self, index: usize) -> SegmentedAddr {
        let physical = self.rows().into_iter().flatten().nth(index).unwrap_or(self.start.get());
        self.address.plus(physical.wrapping_sub(self.start.get()))
    }
}

fn hash_of(numbers: impl Iterator<Item = u64>) -> u64 {
    xxh3_64(numbers.map(u64::to_be_bytes).collect::<Vec<_>>().as_flattened())
}

impl List {
    pub(crate) fn new(
        name: String,
        commands: Digest,
        order: Option<Digest>,
        loads: Vec<(LoadKind, Digest)>,
        calls: Vec<Arc<Self>>,
    ) -> Self {
        let own = [commands.0.into(), order.map_or(u64::MAX, |order| order.0.into())].into_iter();
        let own = own.chain(loads.iter().map(|&(kind, digest)| (kind as u64) << 32 | u64::from(digest.0)));
        let content = hash_of(own.chain(calls.iter().map(|callee| callee.content)));
        let id = hash_of([content, xxh3_64(name.as_bytes())].into_iter().chain(calls.iter().map(|callee| callee.id)));
        Self { name, commands, order, loads, calls, content, id, found: Found::default() }
    }

    pub(super) fn has_symbol(&self) -> bool {
        !self.name.starts_with("0x")
    }
}

/// A list whose end has not come yet.
#[derive(Default)]
struct Open {
    called_from: SegmentedAddr,
    found: Found,
    loads: Vec<(LoadKind, Digest)>,
    calls: Vec<Arc<List>>,
    steps_before_calls: Vec<u64>,
}

impl Open {
    fn close(self, name: String) -> List {
        let digest = |words: Vec<[u8; 8]>| Digest::of(words.as_flattened());
        let commands = digest(self.found.steps.iter().map(|step| step.plain.to_be_bytes()).collect());
        let is_mixed = self.steps_before_calls.iter().any(|&steps| steps > 0);
        let order = is_mixed.then(|| digest(self.steps_before_calls.iter().map(|steps| steps.to_be_bytes()).collect()));
        List { found: self.found, ..List::new(name, commands, order, self.loads, self.calls) }
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    segments: SegmentTable,
    texture: Option<(Step, Image, PhysicalAddr)>,
    last_command: SegmentedAddr,
    /// The root, and the lists being run.
    root: Open,
    stack: Vec<Open>,
    /// Actors call the same lists many times.
    closed: HashMap<(SegmentedAddr, u64), Arc<List>>,
}

/// The outline of a scene that is known to draw.
pub(super) fn of(scene: &Scene) -> Result<List, Error> {
    let task = layers::task(scene)?;
    let mut builder = Builder {
        scene,
        segments: task.map(|task| task.segments).unwrap_or_default(),
        texture: None,
        last_command: SegmentedAddr(0),
        root: Open::default(),
        stack: Vec::new(),
        closed: HashMap::new(),
    };
    match task {
        // With nothing culled, a list has the same content in every view.
        Some(task) => {
            rsp::run_observed(
                layers::rdram(scene),
                &Task { cull_lists: false, keep_going: true, ..task },
                &mut builder,
            );
        }
        None => builder.take_rdp_commands(&scene.commands(false)?.bytes)?,
    }
    while !builder.stack.is_empty() {
        builder.close();
    }
    let root = builder.root.close(String::new());
    Ok(match &root.calls[..] {
        [frame] if scene.viewpoint().is_some() => summary_of_frame(frame),
        _ => root,
    })
}

/// The game's own list differs in every view, so it is cut down to one hash, and one call to each list.
fn summary_of_frame(frame: &List) -> List {
    let digests = frame.loads.iter().map(|(_, digest)| digest).chain([&frame.commands]);
    let commands = Digest::of(digests.map(|digest| digest.0.to_be_bytes()).collect::<Vec<_>>().as_flattened());
    let mut seen = HashSet::new();
    let distinct = frame.calls.iter().cloned().zip(&frame.found.calls).filter(|(callee, _)| seen.insert(callee.id));
    let (calls, sites) = distinct.unzip();
    let found = Found { start: frame.found.start, calls: sites, ..Found::default() };
    List { found, ..List::new(String::new(), commands, None, Vec::new(), calls) }
}

impl Builder<'_> {
    /// Ready RDP commands make one list, whose addresses are offsets in their file.
    fn take_rdp_commands(&mut self, bytes: &[u8]) -> Result<(), gfxlens::Error> {
        self.stack.push(Open::default());
        let (mut at, mut words) = (SegmentedAddr(0), Vec::new());
        for item in decode_stream(bytes)? {
            item.encode(&mut words);
            for word in words.drain(..) {
                let command = if let Item::Word(_) = item { rdp::Command::decode(word).into() } else { Command::NoOp };
                self.step(at, word, &command);
                at = SegmentedAddr(at.0.wrapping_add(COMMAND_SIZE as u32));
            }
        }
        Ok(())
    }

    fn step(&mut self, at: SegmentedAddr, word: u64, command: &Command) {
        use rdp::Command::{SetColorImage, SetDepthImage, SetTextureImage};
        self.last_command = at;
        let Some(open) = self.stack.last_mut() else { return };
        let pointer = Step { at, word, plain: word & ALL_BUT_ADDRESS };
        let reading = |kind, address, len| {
            // The RSP reads whole blocks of 8 bytes.
            let start = PhysicalAddr::new(self.segments.resolve(address).get() & !7);
            (pointer, Some((kind, Load { at, pointer, address, start, extent: Extent::Bytes(len) })))
        };
        let whole = Step { plain: word, ..pointer };
        let (step, load) = match *command {
            Command::Call { .. } => return,
            Command::Vertices { address, count, .. } => {
                reading(LoadKind::Vertices, address, usize::from(count) * Vertex::SIZE)
            }
            Command::Matrix { address, .. } | Command::ForceMatrix { address } => {
                reading(LoadKind::Data, address, Matrix::SIZE)
            }
            Command::ForceMatrixQuarter { address, .. } => reading(LoadKind::Data, address, Matrix::SIZE / 4),
            Command::Viewport { address } => reading(LoadKind::Data, address, Viewport::SIZE),
            Command::Light { address, .. } | Command::LookAt { address, .. } => {
                reading(LoadKind::Data, address, Light::SIZE)
            }
            Command::Rdp(command) if let Some((kind, region)) = processor::LoadKind::of(command) => {
                let load = self.texture.and_then(|(pointer, image, start)| {
                    let resolved = Image { address: SegmentedAddr(start.get()), ..image };
                    let extent = Extent::Texels(processor::Load::new(kind, region, resolved, Tile::default()).ok()?);
                    Some((LoadKind::Texels, Load { at, pointer, address: image.address, start, extent }))
                });
                (whole, load)
            }
            Command::Rdp(SetTextureImage { image }) => {
                self.texture = Some((pointer, image, self.segments.resolve(image.address)));
                (pointer, None)
            }
            Command::SetSegment { segment, base } => {
                self.segments.set(segment, base);
                (pointer, None)
            }
            Command::Branch { .. } | Command::Rdp(SetColorImage { .. } | SetDepthImage { .. }) => (pointer, None),
            Command::BranchIfDepth { .. } | Command::BranchIfW { .. } => {
                // The command before holds the target.
                open.found.steps.last_mut().into_iter().for_each(|held| held.plain &= ALL_BUT_ADDRESS);
                (whole, None)
            }
            _ => (whole, None),
        };
        open.found.steps.push(step);
        if let Some((kind, load)) = load {
            open.loads.push((kind, Digest::of(&load.bytes(layers::rdram(self.scene)))));
            open.found.loads.push(load);
        }
    }

    fn close(&mut self) {
        let Some(open) = self.stack.pop() else { return };
        let (start, called_from) = (open.found.start, open.called_from);
        let name = layers::source_line(self.scene, start).map_or_else(|| start.to_string(), |source| source.symbol);
        let list = open.close(name);
        let caller = self.stack.last_mut().unwrap_or(&mut self.root);
        caller.calls.push(self.closed.entry((start, list.id)).or_insert_with(|| Arc::new(list)).clone());
        caller.found.calls.push(called_from);
        caller.steps_before_calls.push(caller.found.steps.len() as u64);
    }
}

impl Observer for Builder<'_> {
    fn command(&mut self, origin: Origin, word: u64, command: &Command) {
        self.step(origin.at.segmented, word, command);
    }

    fn enter(&mut self, _: VisitId, visit: &Visit) {
        let found = Found { start: visit.list.segmented, ..Found::default() };
        self.stack.push(Open { called_from: self.last_command, found, ..Open::default() });
    }

    fn leave(&mut self, _: VisitId) {
        self.close();
    }
}
