//! Translates the shaders to Rust for the CPU.

use std::path::PathBuf;

use gfxlens_shaders::programs::{self, Program};

/// For the test that holds the translation of each operator against wgpu.
const OPERATORS: Program = &[("tests/operators.wgsl", include_str!("tests/operators.wgsl"))];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, program) in [("rdp.rs", programs::RDP), ("vi.rs", programs::VI), ("operators.rs", OPERATORS)] {
        let rust = gfxlens_lanes::Shader::parse(program).and_then(|shader| shader.kernels());
        std::fs::write(out.join(name), rust.unwrap_or_else(|error| panic!("{error}"))).expect("OUT_DIR is writable");
    }
}
