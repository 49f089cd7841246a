//! Call trees, pixel history and visibility of N64 display lists.
