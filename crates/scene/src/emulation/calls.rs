//! The calls of a microcode that is not interpreted, from nothing but the addresses of its commands.

use std::collections::HashMap;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::{COMMAND_SIZE, Command, Microcode};
use gfxlens_rsp::{CallTree, Location, Origin, Visit};

/// A command may take the next few words for its operands. A longer step forward leaves the list.
const MAX_COMMAND_SIZE: u32 = 4 * COMMAND_SIZE as u32;
/// No microcode's stack is as deep. A call past it counts as a branch.
const MAX_DEPTH: usize = 64;
/// Nearly every microcode calls and ends lists as one of these does.
const GENERATIONS: [Microcode; 2] = [Microcode::F3dex, Microcode::F3dex2];

/// How the run goes on after a command.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Next,
    Call,
    Return,
    Branch,
}

/// A jump is a call if the run comes back to the command after it.
fn exits(commands: &[PhysicalAddr]) -> Vec<Exit> {
    let mut exits = vec![Exit::Next; commands.len()];
    // The jumps that may yet be returned from, and the latest for each address to return to.
    let (mut open, mut by_return) = (Vec::<usize>::new(), HashMap::new());
    for (index, &[at, next]) in commands.array_windows().enumerate() {
        let after = at.plus(COMMAND_SIZE as u32);
        if next == after {
            continue;
        }
        if let Some(call) = by_return.get(&next)
            && let Ok(place) = open.binary_search(call)
        {
            (exits[*call], exits[index]) = (Exit::Call, Exit::Return);
            open.truncate(place);
            continue;
        }
        if next.get().wrapping_sub(at.get()) > MAX_COMMAND_SIZE {
            exits[index] = Exit::Branch;
        }
        open.push(index);
        by_return.insert(after, index);
    }
    exits
}

fn word_at(rdram: &Rdram, command: PhysicalAddr) -> u64 {
    rdram.read_array(command).map_or(0, u64::from_be_bytes)
}

/// The address by which a command names the list that it jumps to, if it is a `G_DL`.
fn named_target(rdram: &Rdram, command: PhysicalAddr) -> Option<SegmentedAddr> {
    GENERATIONS.into_iter().find_map(|microcode| microcode.decode(word_at(rdram, command)).target())
}

/// The one whose `G_ENDDL` a task's last command is.
fn generation(rdram: &Rdram, last: PhysicalAddr) -> Option<Microcode> {
    GENERATIONS.into_iter().find(|microcode| microcode.decode(word_at(rdram, last)) == Command::End)
}

/// The visits, and the origin of each command. An origin must name a microcode, and gets that of [`generation`].
pub(super) fn trace(commands: &[PhysicalAddr], rdram: &Rdram) -> (CallTree, Vec<Origin>) {
    let microcode = commands.last().and_then(|&last| generation(rdram, last)).unwrap_or_default();
    let (mut calls, mut origins) = (CallTree::default(), Vec::<Origin>::with_capacity(commands.len()));
    let Some(&first) = commands.first() else { return (calls, origins) };
    let list = Location { segmented: SegmentedAddr(first.get()), physical: first };
    let mut visit = calls.add(Visit { list, caller: None, depth: 1, is_branch: false });
    let mut callers = Vec::new();
    for (index, (&at, exit)) in commands.iter().zip(exits(commands)).enumerate() {
        let current = calls[visit];
        let offset = at.get().wrapping_sub(current.list.physical.get());
        let origin = Origin { at: current.list.plus(offset), visit, microcode };
        origins.push(origin);
        if exit == Exit::Return {
            visit = callers.pop().unwrap_or(visit);
        } else if exit != Exit::Next {
            let physical = commands[index + 1];
            let list =
                Location { segmented: named_target(rdram, at).unwrap_or(SegmentedAddr(physical.get())), physical };
            if exit == Exit::Call {
                callers.push(visit);
            }
            visit = calls.add(match exit {
                Exit::Call if callers.len() < MAX_DEPTH => {
                    Visit { list, caller: Some(origin), depth: current.depth + 1, is_branch: false }
                }
                _ => Visit { list, is_branch: true, ..current },
            });
        }
    }
    (calls, origins)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The depth and the list of each command.
    fn traced(addresses: &[u32]) -> Vec<(u8, u32)> {
        let commands: Vec<_> = addresses.iter().copied().map(PhysicalAddr::new).collect();
        let (calls, origins) = trace(&commands, &Rdram::new());
        assert!(origins.iter().map(|origin| origin.at.physical).eq(commands));
        origins.iter().map(|origin| (calls[origin.visit].depth, calls[origin.visit].list.physical.get())).collect()
    }

    #[test]
    fn a_jump_that_is_returned_from_is_a_call() {
        let found = traced(&[0x100, 0x200, 0x300, 0x208, 0x108, 0x200, 0x300, 0x208, 0x110]);
        let call = [(2, 0x200), (3, 0x300), (2, 0x200), (1, 0x100)];
        assert_eq!(found, [&[(1, 0x100)], &call[..], &call[..]].concat());
    }

    #[test]
    fn a_branch_hands_its_caller_on_and_a_long_command_is_no_branch() {
        let found = traced(&[0x100, 0x200, 0x300, 0x318, 0x108]);
        assert_eq!(found, [(1, 0x100), (2, 0x200), (2, 0x300), (2, 0x300), (1, 0x100)]);
    }
}
