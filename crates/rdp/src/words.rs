//! Large buffers of words, which each thread uses again.
//!
//! The allocator gives such buffers back to the system, and taking their pages anew costs more than drawing on them.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// A frame has a colour image, a depth image, texture memories and perhaps authors.
const MAX_SPARE_BUFFERS: usize = 4;
/// Larger ones are not worth holding on to.
const MAX_SPARE_WORDS: usize = 4 << 20;

thread_local! {
    /// Smallest first.
    static SPARE: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) };
}

/// A `Vec<u32>` that leaves its memory to the thread's next one.
#[derive(Clone, Debug, Default)]
pub struct Words(Vec<u32>);

impl Words {
    /// Grows to this length with zeroes.
    pub(crate) fn grow_to(&mut self, len: usize) {
        self.with_room_for(len).resize(len, 0);
    }

    pub(crate) fn append(&mut self, words: &[u32]) {
        self.with_room_for(words.len()).extend_from_slice(words);
    }

    /// If it has no memory yet, takes the smallest spare buffer that is large enough.
    fn with_room_for(&mut self, len: usize) -> &mut Vec<u32> {
        if self.0.capacity() == 0 {
            self.0 = SPARE.with_borrow_mut(|spare| {
                let index = spare.partition_point(|buffer| buffer.capacity() < len);
                if index < spare.len() { spare.remove(index) } else { spare.pop().unwrap_or_default() }
            });
        }
        &mut self.0
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        let mut buffer = std::mem::take(&mut self.0);
        buffer.clear();
        // This fails only while the thread ends, and then the buffer is simply freed.
        _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if (1..=MAX_SPARE_WORDS).contains(&buffer.capacity()) && spare.len() < MAX_SPARE_BUFFERS {
                spare.push(buffer);
                spare.sort_by_key(Vec::capacity);
            }
        });
    }
}

impl Deref for Words {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }
}
