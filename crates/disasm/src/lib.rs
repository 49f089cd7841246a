//! Prints N64 display lists as gbi.h macros.
