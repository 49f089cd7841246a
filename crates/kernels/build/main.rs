//! Translates the shaders to Rust for the CPU.

mod presets;

use std::path::PathBuf;

use gfxlens_lanes::{Error, Shader};
use gfxlens_shaders::programs;

fn main() {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, rust) in translations().unwrap_or_else(|error| panic!("{error}")) {
        std::fs::write(out.join(name), rust).expect("OUT_DIR is writable");
    }
}

fn translations() -> Result<[(&'static str, String); 3], Error> {
    let presets = presets::all();
    let count = format!("pub const PRESET_COUNT: usize = {};\n", presets.len());
    Ok([
        ("rdp.rs", count + &Shader::parse(programs::RDP_BY_PIECES)?.list_kernels(&presets)?),
        ("edges.rs", Shader::parse(programs::EDGES)?.kernels()?),
        ("vi.rs", Shader::parse(programs::VI)?.kernels()?),
    ])
}
