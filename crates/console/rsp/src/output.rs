//! What a run leaves behind: the RDP stream and the diagnostics, each marked with the command being run.

use gfxlens_gbi::GeometryMode;
use gfxlens_gbi::rdp::{Assembler, Item, Triangle};

use crate::log::Logger;
use crate::{
    CallTree, Corner, Costs, Diagnostic, Fate, MAX_STREAM_ITEMS, MAX_WORK, Origin, Problem, Run, Step, Task, diagnostic,
};

/// Room for a usual frame, so that the stream is seldom moved.
const USUAL_STREAM_ITEMS: usize = 2048;

/// The command being run.
#[derive(Clone, Copy)]
pub(crate) struct Current {
    pub(crate) origin: Origin,
    /// `None` until it has been read.
    pub(crate) word: Option<u64>,
}

pub(crate) struct Output<'a> {
    /// Unless the run is not logged, or its log is full.
    pub(crate) logger: Option<&'a mut Logger>,
    pub(crate) current: Current,
    pub(crate) costs: Costs,
    pub(crate) draws_triangles: bool,
    scaled: bool,
    stream: Vec<Item>,
    origins: Vec<Origin>,
    diagnostics: Vec<Diagnostic>,
    assembler: Assembler,
    /// The command that sent the first of the assembler's words.
    opener: Current,
    work: u32,
}

impl<'a> Output<'a> {
    pub(crate) fn new(task: &Task, origin: Origin, logger: Option<&'a mut Logger>) -> Self {
        let start = Current { origin, word: None };
        Self {
            logger,
            current: start,
            costs: Costs::default(),
            draws_triangles: task.draws_triangles,
            scaled: task.scale.is_some(),
            stream: Vec::with_capacity(USUAL_STREAM_ITEMS),
            origins: Vec::with_capacity(USUAL_STREAM_ITEMS),
            diagnostics: Vec::new(),
            assembler: Assembler::default(),
            opener: start,
            work: 0,
        }
    }

    /// Counts towards [`MAX_WORK`].
    #[inline]
    pub(crate) fn spend(&mut self, work: u32) -> Result<(), Problem> {
        self.work += work;
        if self.work > MAX_WORK { Err(Problem::TooMuchWork) } else { Ok(()) }
    }

    /// Logs the current command, with the geometry mode and the texturing that it has left.
    #[inline(never)]
    pub(crate) fn log_step(&mut self, (geometry_mode, texture): (GeometryMode, Option<(u8, u8)>)) {
        let (Some(logger), Current { origin, word: Some(word) }) = (&mut self.logger, self.current) else { return };
        let (vertices, triangles, items) = Default::default();
        let step = Step { origin, word, geometry_mode, texture, vertices, triangles, items };
        logger.step(step, self.stream.len());
        self.logger.take_if(|logger| logger.is_full());
    }

    pub(crate) fn log_triangle(&mut self, corners: [Corner; 3], fate: Fate) {
        if let Some(logger) = &mut self.logger {
            logger.triangle(corners, fate, self.stream.len());
        }
    }

    /// Whether the RDP will take the next word as part of an earlier command.
    pub(crate) fn is_mid_command(&self) -> bool {
        !self.assembler.pending().is_empty()
    }

    #[inline(always)]
    pub(crate) fn send_word(&mut self, word: u64) -> Result<(), Problem> {
        if self.is_mid_command() || !Item::is_one_word(word) {
            return self.assemble(word);
        }
        self.push(|| Item::Word(word), self.current.origin)
    }

    fn assemble(&mut self, word: u64) -> Result<(), Problem> {
        if !self.is_mid_command() {
            self.opener = self.current;
        }
        match self.assembler.push(word) {
            None => Ok(()),
            Some(Item::Triangle(_)) if self.scaled => {
                Err(Problem::NotModelled { what: "sends a ready-made RDP triangle into a picture of another size" })
            }
            Some(item) => self.push(|| item, self.opener.origin),
        }
    }

    #[inline]
    pub(crate) fn send_triangle(&mut self, triangle: &Triangle) -> Result<(), Problem> {
        if self.is_mid_command() {
            let mut words = Vec::new();
            Item::Triangle(*triangle).encode(&mut words);
            for word in words {
                self.send_word(word)?;
            }
            return Ok(());
        }
        self.push(|| Item::Triangle(*triangle), self.current.origin)
    }

    /// An item is large, so it is made in its place.
    #[inline(always)]
    fn push(&mut self, item: impl FnOnce() -> Item, origin: Origin) -> Result<(), Problem> {
        if self.stream.len() == MAX_STREAM_ITEMS {
            return Err(Problem::TooMuchOutput);
        }
        self.stream.extend(std::iter::once_with(item));
        self.origins.push(origin);
        Ok(())
    }

    /// The error for a command that the interpreter can read, and not carry out.
    #[cold]
    pub(crate) fn needs_binary(&self, what: &'static str) -> Problem {
        Problem::NeedsBinary { what, microcode: self.current.origin.microcode }
    }

    #[cold]
    pub(crate) fn report(&mut self, problem: Problem) {
        let Current { origin, word } = self.current;
        let mnemonic = word.and_then(|word| origin.microcode.mnemonic(word));
        diagnostic::record(&mut self.diagnostics, Diagnostic { problem, origin, word, mnemonic, repeats: 0 });
    }

    /// The task's list has ended, so no more words will come.
    pub(crate) fn close(&mut self) {
        if self.is_mid_command() {
            self.current = self.opener;
            self.report(Problem::UnfinishedRdpCommand);
        }
    }

    pub(crate) fn into_run(self, calls: CallTree) -> Run {
        let depth = calls.visits().iter().map(|visit| visit.depth.into()).max().unwrap_or(0);
        let costs = Costs { depth, ..self.costs };
        Run { stream: self.stream, origins: self.origins, calls, diagnostics: self.diagnostics, costs }
    }
}
