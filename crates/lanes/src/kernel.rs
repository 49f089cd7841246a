//! The Rust function around an entry point, and the state of its translation.

use std::collections::HashSet;

use naga::{AddressSpace, Binding, BuiltIn, EntryPoint, Module, Span, StorageAccess, TypeInner};

use crate::declarations::rust_type;
use crate::expression::Operand;
use crate::value::{Kind, Scalar, Shape, Tree, scalars_of};
use crate::{Refusal, Translated};

/// Lanes of the widest SIMD level. A workgroup's row must fill whole vectors on every level.
const WIDEST_LANES: u32 = 16;

pub(crate) fn write(module: &Module, entry: &EntryPoint) -> Translated<String> {
    let [width, height, depth] = entry.workgroup_size;
    let body = write_body(module, entry)?;
    if width % WIDEST_LANES != 0 || depth != 1 {
        let message = format!("`{}` needs a flat workgroup, a multiple of {WIDEST_LANES} wide", entry.name);
        return Err(Refusal { span: Span::UNDEFINED, message });
    }
    let mut buffers = String::new();
    for (_, global) in module.global_variables.iter() {
        let borrow = if is_writable(global.space) { "&mut " } else { "&" };
        buffers +=
            &format!(", {}: {borrow}{}", global.name.as_deref().unwrap_or_default(), rust_type(module, global.ty)?);
    }
    let name = &entry.name;
    Ok(format!(
        "gfxlens_simd::kernel! {{ fn {name}(workgroups: [u32; 2]{buffers}) {{
for invocation_y in 0..workgroups[1] as i32 * {height} {{
for workgroup_x in 0..workgroups[0] as i32 {{
for vector in 0..{width} / lanes::COUNT as i32 {{
let invocation_x = workgroup_x * {width} + vector * lanes::COUNT as i32;
let workgroup_y = invocation_y / {height};
{body}}}}}}}}}}}\n"
    ))
}

pub(crate) fn is_writable(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE))
}

/// A variable can turn varying after its first use was written, so translate until none does.
fn write_body(module: &Module, entry: &EntryPoint) -> Translated<String> {
    let mut varying_slots = HashSet::new();
    loop {
        let known = varying_slots.len();
        let mut writer = Writer {
            module,
            lines: Vec::new(),
            names: 0,
            slot_depths: Vec::new(),
            varying_slots,
            masks: Vec::new(),
            costly_steps: 0,
            span: Span::UNDEFINED,
        };
        let arguments = entry.function.arguments.iter().map(|argument| writer.builtin(argument.binding.as_ref()));
        let arguments = arguments.collect::<Translated<_>>()?;
        writer.inline(&entry.function, arguments)?;
        if writer.varying_slots.len() == known {
            return Ok(writer.lines.join("\n"));
        }
        varying_slots = writer.varying_slots;
    }
}

/// One pass over an entry point.
pub(crate) struct Writer<'a> {
    pub(crate) module: &'a Module,
    pub(crate) lines: Vec<String>,
    names: usize,
    /// For each scalar of each inlined variable, how many varying branches surround its declaration.
    pub(crate) slot_depths: Vec<usize>,
    pub(crate) varying_slots: HashSet<usize>,
    /// The lanes that run, for each varying branch around the current statement.
    pub(crate) masks: Vec<Scalar>,
    /// Counts loops and buffer accesses, which must not run when no lane wants them.
    pub(crate) costly_steps: usize,
    /// The WGSL being translated.
    pub(crate) span: Span,
}

impl Writer<'_> {
    pub(crate) fn refuse<T>(&self, message: impl Into<String>) -> Translated<T> {
        Err(Refusal { span: self.span, message: message.into() })
    }

    pub(crate) fn refuse_type<T>(&self) -> Translated<T> {
        self.refuse("only 32-bit integers and booleans can be translated")
    }

    pub(crate) fn scalars_of(&self, ty: &TypeInner, path: &str) -> Translated<Tree<(String, Kind)>> {
        scalars_of(self.module, ty, path).map_or_else(|| self.refuse_type(), Ok)
    }

    pub(crate) fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Evaluates Rust here and names the result.
    pub(crate) fn bind(&mut self, rust: String, kind: Kind, shape: Shape) -> Scalar {
        let name = self.fresh_name("v");
        self.lines.push(format!("let {name} = {rust};"));
        Scalar { rust: name, kind, shape }
    }

    fn builtin(&self, binding: Option<&Binding>) -> Translated<Operand> {
        let (x, shape, y) = match binding {
            Some(Binding::BuiltIn(BuiltIn::GlobalInvocationId)) => ("invocation_x", Shape::Ramp, "invocation_y"),
            Some(Binding::BuiltIn(BuiltIn::WorkGroupId)) => ("workgroup_x", Shape::Uniform, "workgroup_y"),
            _ => return self.refuse("an entry point can take only `global_invocation_id` and `workgroup_id`"),
        };
        let x = Scalar { rust: x.to_owned(), kind: Kind::Unsigned, shape };
        let (y, z) = (Scalar::uniform(y, Kind::Unsigned), Scalar::constant(0, Kind::Unsigned));
        Ok(Operand::Value(Tree::of_leaves([x, y, z])))
    }
}
