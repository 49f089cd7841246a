//! Finds the US version's textures in a bank whose blocks have moved.
//!
//! A repainted texture compresses to another length, and moves every block behind it. The blocks keep their order and
//! their decoded sizes, and the same tracks list them. So the two banks are aligned as two versions of a text are.

use std::collections::HashMap;

use super::storage::Storage;
use super::table::{self, Row};
use super::us::{self, BankBlock};
use crate::formats::BankOffset;

/// How much of a ROM is taken for its bank. The US version's has 418 blocks in under 1 MiB.
const MAX_BLOCKS: usize = 2048;
const MAX_SIZE: usize = 16 << 20;

/// What a pair of blocks adds to the score of an alignment.
const AT_THE_SAME_OFFSET: u16 = 7;
const SAME_SIZE_AND_TRACKS: u16 = 6;
const SAME_SIZE: u16 = 4;

/// Whether a block of [`us::BANK`] lies where it does in the US version, between the same neighbours. That takes three
/// reads, where [`align`] reads the whole bank.
pub(super) fn is_in_place(image: &Storage, bank: usize, index: usize) -> bool {
    let mut blocks = us::BANK[index.saturating_sub(1)..].iter().take(3);
    blocks.all(|block| table::block_size_at(image, bank + block.offset.0 as usize) == Some(block.size))
}

/// For each block of [`us::BANK`], its offset in an image's bank. It has none if it is gone, or could be either of two.
pub(super) fn align(image: &Storage, bank: usize, rows: &[Row]) -> Vec<Option<BankOffset>> {
    counterparts(&us::BANK, &blocks(image, bank, rows))
}

fn blocks(image: &Storage, bank: usize, rows: &[Row]) -> Vec<BankBlock> {
    let mut listers = HashMap::<u32, u32>::new();
    for (id, row) in rows.iter().enumerate() {
        for record in table::texture_list(image, row).unwrap_or_default() {
            *listers.entry(record.block.0).or_default() |= 1 << id;
        }
    }
    // Nothing marks the bank's end. The menus' pictures follow it, and then the tracks.
    let tracks = rows.iter().map(|row| row.track_data.start as usize).filter(|&start| start > bank);
    let end = tracks.fold(image.size.min(bank + MAX_SIZE), usize::min);
    let block_at = |start: usize| {
        let offset = (start - bank) as u32;
        let tracks = listers.get(&offset).copied().unwrap_or_default();
        Some(BankBlock { offset: BankOffset(offset), size: table::block_size_at(image, start)?, tracks })
    };
    table::block_starts(image, bank..end).take(MAX_BLOCKS).filter_map(block_at).collect()
}

/// `None` if one cannot be the other.
fn likeness(known: &BankBlock, found: &BankBlock) -> Option<u16> {
    if known.offset == found.offset {
        Some(AT_THE_SAME_OFFSET)
    } else if known.size != found.size {
        None
    } else if known.tracks == found.tracks {
        Some(SAME_SIZE_AND_TRACKS)
    } else {
        Some(SAME_SIZE)
    }
}

/// At `[i][j]`: the best score of an alignment of the first `i` known blocks with the first `j` found ones.
fn best_scores(known: &[BankBlock], found: &[BankBlock]) -> Vec<Vec<u16>> {
    let mut scores = vec![vec![0; found.len() + 1]];
    for (i, block) in known.iter().enumerate() {
        let (above, mut row) = (&scores[i], vec![0; found.len() + 1]);
        for (j, other) in found.iter().enumerate() {
            let paired = likeness(block, other).map_or(0, |score| above[j] + score);
            row[j + 1] = paired.max(row[j]).max(above[j + 1]);
        }
        scores.push(row);
    }
    scores
}

/// For each known block, the found one that every best alignment pairs it with.
fn counterparts(known: &[BankBlock], found: &[BankBlock]) -> Vec<Option<BankOffset>> {
    let reversed = |blocks: &[BankBlock]| blocks.iter().rev().copied().collect::<Vec<_>>();
    let (heads, tails) = (best_scores(known, found), best_scores(&reversed(known), &reversed(found)));
    let best = heads[known.len()][found.len()];
    let counterpart = |(i, block): (usize, &BankBlock)| {
        let (before, after) = (&heads[i], &tails[known.len() - 1 - i]);
        let may_be_gone = (0..=found.len()).any(|j| before[j] + after[found.len() - j] == best);
        let is_best = |&j: &usize| {
            likeness(block, &found[j]).is_some_and(|score| before[j] + score + after[found.len() - 1 - j] == best)
        };
        let mut pairs = (0..found.len()).filter(is_best);
        let only = pairs.next().filter(|_| !may_be_gone && pairs.next().is_none())?;
        Some(found[only].offset)
    };
    known.iter().enumerate().map(counterpart).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_TREE: BankOffset = BankOffset(0x4_F45C);
    const LAST_PIRANHA: BankOffset = BankOffset(0x5_7590);

    fn index_of(offset: BankOffset) -> usize {
        us::BANK.iter().position(|block| block.offset == offset).unwrap()
    }

    /// Edits the US bank, moves every block, and gives the US offsets of those that are not found. None is mistaken.
    fn lost_after(edit: impl FnOnce(&mut Vec<BankBlock>)) -> Vec<BankOffset> {
        let moved = |index: usize| BankOffset(0x10_0000 + 4 * index as u32);
        let mut edited = us::BANK.clone();
        edit(&mut edited);
        let found: Vec<_> = edited.iter().enumerate().map(|(i, it)| BankBlock { offset: moved(i), ..*it }).collect();
        let mut lost = Vec::new();
        for (block, counterpart) in us::BANK.iter().zip(counterparts(&us::BANK, &found)) {
            match counterpart {
                None => lost.push(block.offset),
                Some(_) => assert_eq!(counterpart, edited.iter().position(|it| it.offset == block.offset).map(moved)),
            }
        }
        lost
    }

    fn added(tracks: u32) -> BankBlock {
        BankBlock { offset: BankOffset(1), size: 0x800, tracks }
    }

    #[test]
    fn added_and_removed_textures_mislead_about_no_other() {
        assert!(us::BANK.is_sorted_by_key(|block| block.offset));
        assert_eq!(lost_after(|_| {}), []);
        assert_eq!(lost_after(|bank| bank.extend([added(0); 500])), []);
        assert_eq!(lost_after(|bank| bank.insert(index_of(FIRST_TREE) + 3, added(1 << 9))), []);
        assert_eq!(lost_after(|bank| drop(bank.splice(..0, [added(1 << 19); 500]))), []);
        assert_eq!(lost_after(|bank| bank[index_of(FIRST_TREE)].tracks = 1), []);
        assert_eq!(lost_after(|bank| drop(bank.drain(..2))), [us::BANK[0].offset, us::BANK[1].offset]);
    }

    #[test]
    fn blocks_that_nothing_tells_apart_are_not_guessed() {
        let among_the_trees = index_of(FIRST_TREE) + 3;
        for lost in [
            lost_after(|bank| bank.insert(among_the_trees, added(0))),
            lost_after(|bank| bank[among_the_trees].size = 0x1000),
        ] {
            assert!(lost.contains(&FIRST_TREE) && lost.contains(&LAST_PIRANHA) && lost.len() < 50, "{lost:X?}");
        }
    }
}
