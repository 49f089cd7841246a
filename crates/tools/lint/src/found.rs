//! What the checks of one frame find, before it is located in the source and merged with other frames'.

use std::collections::{HashMap, HashSet};

use gfxlens::PhysicalAddr;
use gfxlens_scene::recording::{Cause, Position};

use crate::Lint;

/// Garbage can have a finding in every word. Past this many of one lint in a frame, the rest are dropped.
const MAX_PER_LINT: u32 = 1000;

/// A part in a finding, and the earlier command that has it, if there is one.
pub(crate) type Role = (&'static str, Option<Cause>);

pub(crate) struct Raw {
    pub(crate) lint: Lint,
    pub(crate) message: String,
    pub(crate) at: Cause,
    pub(crate) related: Vec<(&'static str, Cause)>,
    /// Whether the fault is in the state, so that it is one finding however many commands meet it.
    pub(crate) is_about_state: bool,
}

/// A command, whichever visit to its list runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CommandId {
    At(PhysicalAddr),
    Index(usize),
    /// In a list that is built anew for each frame.
    Word(u64),
}

impl CommandId {
    pub(crate) fn of(cause: Cause) -> Self {
        match cause.position {
            Position::List(origin) | Position::Emitted(_, origin) => Self::At(origin.at.physical),
            Position::Stream(index) => Self::Index(index),
        }
    }
}

#[derive(Default)]
pub(crate) struct Found {
    pub(crate) raw: Vec<Raw>,
    /// Commands that are of use here, though another frame may find the lint at them.
    pub(crate) cleared: HashMap<(Lint, CommandId), Cause>,
    seen: HashSet<(Lint, CommandId, String)>,
    counts: HashMap<Lint, u32>,
}

impl Found {
    /// Reports a fault of the command `at`.
    pub(crate) fn command(&mut self, lint: Lint, at: Cause, related: &[Role], message: impl Into<String>) {
        self.add(lint, at, related, message.into(), false);
    }

    /// Reports a fault of the state that the command `at` meets.
    pub(crate) fn state(&mut self, lint: Lint, at: Cause, related: &[Role], message: impl Into<String>) {
        self.add(lint, at, related, message.into(), true);
    }

    /// Says that a lint must not be reported at a command, in this frame or in any other.
    pub(crate) fn clear(&mut self, lint: Lint, at: Cause) {
        self.cleared.insert((lint, CommandId::of(at)), at);
    }

    fn add(&mut self, lint: Lint, at: Cause, related: &[Role], message: String, is_about_state: bool) {
        let count = self.counts.entry(lint).or_default();
        if *count < MAX_PER_LINT && self.seen.insert((lint, CommandId::of(at), message.clone())) {
            *count += 1;
            let related = related.iter().filter_map(|&(role, cause)| Some((role, cause?))).collect();
            self.raw.push(Raw { lint, message, at, related, is_about_state });
        }
    }
}
