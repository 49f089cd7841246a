//! Finds what hangs, garbles or slows a console in N64 display lists.
