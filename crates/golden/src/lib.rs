//! Golden-image tests for N64 display lists that say what changed and why.
