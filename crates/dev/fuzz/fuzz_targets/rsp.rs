#![no_main]
gfxlens_fuzz::fuzz!(RSP);
