//! The Rust functions around an entry point's steps.

use naga::{EntryPoint, Module};

use crate::code::{self, Names};
use crate::declarations::buffer_type;
use crate::place::is_writable;
use crate::{Preset, Translated, stages, writer};

/// A kernel's parameters for the module's buffers, and the arguments that pass them on.
fn buffers(module: &Module) -> Translated<(String, String)> {
    let each = module.global_variables.iter().map(|(_, global)| {
        let name = global.name.as_deref().unwrap_or_default();
        let borrow = if is_writable(global) { "&mut " } else { "&" };
        Ok((format!(", {name}: {borrow}{}", buffer_type(module, global.ty)?), format!(", {name}")))
    });
    each.collect()
}

pub(crate) fn over_grid(module: &Module, entry: &EntryPoint) -> Translated<String> {
    let (mut steps, variables) = writer::translate(module, entry, &Preset::default())?;
    code::prune(&mut steps, &mut Names::new());
    let (name, [width, height, _], (parameters, _)) = (&entry.name, entry.workgroup_size, buffers(module)?);
    Ok(format!(
        "gfxlens_simd::kernel! {{ fn {name}(workgroups: [u32; 2]{parameters}) {{
const {{ assert!({width} % lanes::COUNT == 0, \"a workgroup's rows must fill whole vectors\") }};
for invocation_y in 0..workgroups[1] as i32 * {height} {{
for vector in 0..workgroups[0] as i32 * ({width} / lanes::COUNT as i32) {{
let invocation_x = vector * lanes::COUNT as i32;
{}}}}}}}}}\n",
        code::print(&steps, &variables)
    ))
}

pub(crate) fn over_list(module: &Module, entry: &EntryPoint, presets: &[Preset]) -> Translated<String> {
    let (name, (parameters, arguments)) = (&entry.name, buffers(module)?);
    let parameters = format!("scratch: &mut gfxlens_simd::Scratch, count: usize{parameters}");
    let (mut versions, mut choice) = (String::new(), String::new());
    for (index, preset) in presets.iter().chain([&Preset::default()]).enumerate() {
        let (steps, variables) = writer::translate(module, entry, preset)?;
        // A module each, because rustc shares out its work between threads by module.
        versions += &format!(
            "mod {name}_{index} {{ use super::*; gfxlens_simd::kernel! {{ fn run({parameters}) {{
let invocation_x = 0;
{}}}}}}}\n",
            stages::write(steps, &variables)
        );
        let check = preset.check(module)?;
        choice +=
            &format!("if {check} {{\n{name}_{index}::run(level, scratch, count{arguments});\nreturn {index};\n}}\n");
    }
    Ok(format!(
        "{versions}#[allow(clippy::all)]
pub fn {name}(level: gfxlens_simd::Level, {parameters}) -> usize {{\n{choice}unreachable!()\n}}\n"
    ))
}
