//! Fetches commands, reads what they point to, and hands each to the part that acts on it.

use std::collections::HashMap;

use gfxlens_gbi::memory::{Rdram, SegmentTable, SegmentedAddr};
use gfxlens_gbi::microcode::{Dialect, Loading};
use gfxlens_gbi::other_mode::DepthMode;
use gfxlens_gbi::rdp::{self, Scale};
use gfxlens_gbi::{COMMAND_SIZE, Command, Light, LookAtAxis, Matrix, Microcode, ModeHalf, OtherMode, Vertex, Viewport};

use crate::diagnostic::at_most;
use crate::fixed::Fixed;
use crate::geometry::{AlphaCulling, Geometry, Texture};
use crate::log::Logger;
use crate::material::Materials;
use crate::memory::Memory;
use crate::output::{Current, Output};
use crate::precision::Precision;
use crate::walker::Walker;
use crate::{DepthBranches, Origin, Problem, Run, Severity, Task, VisitId};

/// The RSP's copy of the other modes when a task starts, as the command that sends it.
const INITIAL_OTHER_MODE: OtherMode = OtherMode(0xEF08_0CFF_0000_0000);
/// Bytes in the RSP's data memory.
const DMEM_SIZE: u32 = 0x1000;

pub(crate) fn run<P: Precision>(rdram: &Rdram, task: &Task, precision: P, logger: Option<&mut Logger>) -> Run {
    let memory = Memory::new(rdram, task.segments);
    let (walker, first) = Walker::start(memory.locate(task.entry), task.microcode);
    let mut interpreter = Interpreter {
        task,
        memory,
        walker,
        geometry: Geometry::new(precision, task.microcode.row()),
        output: Output::new(task, first, logger),
        other_mode: INITIAL_OTHER_MODE,
        held_half: 0,
        materials: Materials::default(),
        branches_reached: HashMap::new(),
    };
    match task.scale {
        Some(scale) if !is_valid(scale) => interpreter.output.report(Problem::InvalidScale { scale }),
        _ => interpreter.run_to_end(),
    }
    interpreter.output.into_run(interpreter.walker.into_calls())
}

fn is_valid(Scale { from, to }: Scale) -> bool {
    [from.0, from.1, to.0, to.1].iter().all(|size| (1..=Scale::MAX_SIZE).contains(size))
}

/// What comes of a word that is in none of a microcode's tables.
#[cold]
fn no_command(word: u64, microcode: Microcode) -> Problem {
    let [opcode, ..] = word.to_be_bytes();
    let is_spare = microcode.row().spare_opcodes.iter().any(|opcodes| opcodes.contains(&opcode));
    if is_spare { Problem::Ignored { microcode } } else { Problem::UnknownOpcode { microcode } }
}

struct Interpreter<'a, P: Precision> {
    task: &'a Task,
    memory: Memory<'a>,
    walker: Walker,
    geometry: Geometry<P>,
    output: Output<'a>,
    other_mode: OtherMode,
    /// The operand of the last `G_RDPHALF_1`.
    held_half: u32,
    materials: Materials,
    /// For [`DepthBranches::AfterPassing`].
    branches_reached: HashMap<VisitId, u32>,
}

impl<P: Precision> Interpreter<'_, P> {
    fn run_to_end(&mut self) {
        while !self.walker.has_ended {
            let origin = self.walker.advance();
            let outcome = self.step(origin);
            if self.output.logger.is_some() {
                self.output.log_step(self.geometry.modes());
            }
            if let Err(problem) = outcome {
                let problem = problem.in_microcode(self.output.current.origin.microcode);
                self.output.report(problem);
                if problem.is_fatal() || problem.severity() == Severity::Error && !self.task.keep_going {
                    return;
                }
                if self.output.current.word.is_none() {
                    self.walker.end_list();
                }
            }
        }
        self.output.close();
    }

    /// Runs one command. One that fails with a mere warning has done all that it does on the console.
    #[inline(always)]
    fn step(&mut self, origin: Origin) -> Result<(), Problem> {
        self.output.current = Current { origin, word: None };
        let word = self.memory.command(origin.at)?;
        self.output.current.word = Some(word);
        let mut command = Command::NoOp;
        origin.microcode.decode_into(word, &mut command);
        self.output.spend(1)?;
        self.output.costs.commands += 1;
        if self.geometry.row.skips_repeated_materials && self.materials.skips(origin.at.physical, &command) {
            return Ok(());
        }
        if origin.microcode.has_stray_operand(word, &command) {
            self.output.report(Problem::StrayOperand);
        }

        let Self { memory, walker, geometry, output, .. } = self;
        match command {
            Command::NoOp | Command::Hint { .. } | Command::ForgetMaterial { .. } => {}
            Command::Call { address } => {
                output.costs.calls += 1;
                walker.call(output.current.origin, memory.locate(address))?;
            }
            Command::Branch { address } => {
                output.costs.calls += 1;
                walker.branch(memory.locate(address));
            }
            Command::End => walker.end_list(),
            Command::CullList { first, last } => {
                // The slots are checked even in a run that culls nothing.
                if geometry.all_beyond_one_plane(first, last, output)? && self.task.cull_lists {
                    walker.end_list();
                    self.materials.end();
                }
            }
            Command::BranchIfDepth { slot, depth } => {
                let limit = geometry.usual_depth(Fixed(depth.cast_signed()));
                let beyond = geometry.depth_of(slot, output)?.0.wrapping_sub(limit.0);
                let nearer = beyond < 0 || beyond == 0 && geometry.row.branches_at_equal_depth;
                self.branch_to_held_address_if(nearer)?;
            }
            Command::BranchIfW { slot, w } => {
                let nearer = i32::from(geometry.w_of(slot, output)?.whole()).wrapping_sub_unsigned(w) < 0;
                self.branch_to_held_address_if(nearer)?;
            }
            Command::LoadMicrocode { data_size, .. } => self.load_microcode(data_size)?,
            Command::SetSegment { segment, base } => memory.segments.set(segment, base),
            Command::SetRelativeSegment { segment, base } => memory.segments.set_relative(segment, base),

            Command::Matrix { address, projection, load, push } => {
                geometry.apply_matrix(&Matrix::decode(&memory.array(address)?), projection, load, push)?;
            }
            Command::PopMatrix { count } => geometry.pop_matrices(count)?,
            Command::ForceMatrixQuarter { quarter, address } => {
                const QUARTER: usize = Matrix::SIZE / 4;
                geometry.overwrite_combined(usize::from(quarter) * QUARTER, &memory.array::<QUARTER>(address)?);
            }
            Command::ForceMatrix { address } => {
                geometry.overwrite_combined(0, &memory.array::<{ Matrix::SIZE }>(address)?);
            }
            Command::KeepCombinedMatrix { keep } => geometry.matrices.keep_combined(keep),
            Command::InsertMatrix { offset, value } => {
                let offset = at_most(Matrix::SIZE - size_of_val(&value), "offset", offset)?;
                geometry.overwrite_combined(offset, &value.to_be_bytes());
            }
            Command::Viewport { address } => geometry.set_viewport(Viewport::decode(&memory.array(address)?)),
            Command::PerspectiveNormalize { scale } => geometry.view_mut().perspective_scale.0 = scale,
            Command::ClipRatio { side, ratio } => geometry.guard_band.set(side, ratio)?,

            Command::Light { index, address } => geometry.lights.load(index, &memory.light(address)?)?,
            Command::LookAt { axis, address } => geometry.lights.load_look_at(axis, &memory.light(address)?),
            Command::Lights { first, count, address } => self.load_lights(first, count, address)?,
            Command::LookAtPair { address } => {
                let pair: [u8; Light::LOOK_AT_PAIR_SIZE] = memory.array(address)?;
                for (axis, &[x, y, z, _]) in [LookAtAxis::X, LookAtAxis::Y].into_iter().zip(pair.as_chunks().0) {
                    geometry.lights.load_look_at(axis, &Light::new([0; 3], [x, y, z].map(u8::cast_signed)).encode());
                }
            }
            Command::LightCount { count } => geometry.lights.set_count(count)?,
            Command::LightColor { index, copy, color } => geometry.lights.set_color(index, copy, color)?,
            Command::Fog { multiplier, offset } => geometry.set_fog(multiplier, offset),
            Command::Texture { scale, level, tile, on } => geometry.set_texture(Texture { scale, level, tile, on }),
            Command::GeometryMode { clear, set } => geometry.change_mode(clear, set),
            Command::OtherMode { half, shift, width, data } => self.change_other_mode(half, shift, width, data)?,

            Command::Vertices { address, first, count } => {
                output.spend(count.into())?;
                let slots = geometry.slot_range(first.into(), u32::from(first) + u32::from(count))?;
                let bytes = memory.read_at(memory.locate(address), slots.len() * Vertex::SIZE)?;
                geometry.load_vertices(slots.start, bytes.as_chunks().0)?;
                output.costs.vertices += u32::from(count);
                if let Some(logger) = &mut output.logger {
                    logger.vertices(memory.locate(address), slots, geometry.transform(), geometry.shading());
                }
                geometry.check_effects(output.current.origin.microcode)?;
            }
            Command::ModifyVertex { slot, attribute, value } => {
                geometry.modify_vertex(slot, attribute, value, output)?
            }
            Command::Triangle { slots, flat_corner } => geometry.draw_triangle(slots, flat_corner, output)?,
            // Quirk: the triangle in the second word is drawn first.
            Command::TrianglePair { first, second } => {
                geometry.draw_triangle(second, 0, output)?;
                geometry.draw_triangle(first, 0, output)?;
            }
            Command::Quad { slots } => geometry.draw_quad(slots, output)?,
            Command::CullByAlpha { mode, threshold } => geometry.alpha_culling = AlphaCulling::new(mode, threshold),

            Command::RdpHalf1 { value } => self.held_half = value,
            Command::RdpHalf2 { value } => output.send_word(u64::from(self.held_half) << 32 | u64::from(value))?,
            Command::Rdp(ref command) => self.pass_to_rdp(word, command)?,

            Command::OtherMove { .. } => Err(Problem::NotModelled { what: "reaches into the RSP's private memory" })?,
            Command::Extension { .. } => Err(output.needs_binary("uses a feature of its microcode's own"))?,
            Command::Line { .. } if geometry.row.dialect == Dialect::Lines => Err(output.needs_binary("draws a line"))?,
            Command::Ignored { .. } | Command::Line { .. } => {
                Err(Problem::Ignored { microcode: output.current.origin.microcode })?
            }
            Command::Unknown { word } => Err(no_command(word, output.current.origin.microcode))?,
        }
        Ok(())
    }

    /// The last one is an ambient light.
    fn load_lights(&mut self, first: u8, count: u8, address: SegmentedAddr) -> Result<(), Problem> {
        for index in 0..=count {
            let record = self.memory.light(address.plus(u32::from(index) * Light::SIZE as u32))?;
            self.geometry.lights.load(first.saturating_add(index), &record)?;
        }
        Ok(())
    }

    fn branch_to_held_address_if(&mut self, is_nearer: bool) -> Result<(), Problem> {
        let target = self.memory.locate(SegmentedAddr(self.held_half));
        let taken = match self.task.depth_branches {
            DepthBranches::ByDepth => is_nearer,
            DepthBranches::BothWays => return self.walker.call(self.output.current.origin, target),
            DepthBranches::AfterPassing(count) => {
                let reached = self.branches_reached.entry(self.output.current.origin.visit).or_default();
                *reached += 1;
                *reached > count
            }
        };
        if taken {
            self.walker.branch(target);
            self.materials.end();
        }
        Ok(())
    }

    /// Switches to the microcode that the version string in the loaded data names.
    #[cold]
    fn load_microcode(&mut self, data_size: u32) -> Result<(), Problem> {
        let data_size = data_size.min(DMEM_SIZE);
        self.output.spend(data_size / COMMAND_SIZE as u32)?;
        let version = self.memory.microcode_version(self.held_half, data_size as usize);
        let Some(microcode) = version.as_ref().and_then(|version| version.microcode) else {
            return Err(Problem::NotModelled { what: "switches to an unknown microcode" });
        };
        let loading = self.geometry.row.loading;
        if microcode.row().loading != loading {
            return Err(Problem::NotModelled { what: "switches to a microcode of another generation" });
        }
        self.walker.switch(microcode);
        self.materials = Materials::default();
        self.geometry.load_microcode(microcode.row());
        if loading == Loading::StartsAfresh {
            self.walker.forget_calls();
            self.memory.segments = SegmentTable::default();
            (self.other_mode, self.held_half) = (INITIAL_OTHER_MODE, 0);
        }
        match version.and_then(|version| version.caveat()) {
            Some(caveat) => Err(Problem::ApproximateMicrocode { caveat }),
            None => Ok(()),
        }
    }

    fn change_other_mode(&mut self, half: ModeHalf, shift: u8, width: u8, data: u32) -> Result<(), Problem> {
        let width = if self.geometry.row.full_width_mode_clears_nothing { width % 32 } else { width };
        self.keep_other_mode(self.other_mode.changed(half, shift, width, data));
        self.output.send_word(self.other_mode.0)
    }

    fn keep_other_mode(&mut self, mode: OtherMode) {
        self.other_mode = mode;
        self.geometry.draws_decals = mode.depth_mode() == DepthMode::Decal;
    }

    #[inline(always)]
    fn pass_to_rdp(&mut self, mut word: u64, command: &rdp::Command) -> Result<(), Problem> {
        use rdp::Command::{Other, SetColorImage, SetDepthImage, SetOtherMode, SetTextureImage};
        match *command {
            SetTextureImage { image: rdp::Image { address, .. } }
            | SetColorImage { image: rdp::Image { address, .. } }
            | SetDepthImage { address } => {
                word = word >> 32 << 32 | u64::from(self.memory.segments.resolve_unmasked(address));
            }
            SetOtherMode { .. } if self.geometry.row.tracks_raw_other_mode => self.keep_other_mode(OtherMode(word)),
            _ => {}
        }
        let starts_command = !self.output.is_mid_command();
        self.output.send_word(word)?;
        if matches!(command, Other { .. }) && starts_command && !self.output.is_mid_command() {
            return Err(Problem::Ignored { microcode: self.output.current.origin.microcode });
        }
        Ok(())
    }
}
