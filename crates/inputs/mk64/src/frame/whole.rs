//! Draws parts of a track out of their context: all of them once, or one alone.
//!
//! A list may rely on any state that the commands before it left. So each part is drawn after a replay of the first
//! view that reaches it, in which the lists before it set their state and draw nothing.

use std::collections::HashSet;
use std::rc::Rc;

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::CycleType;
use gfxlens_gbi::{Combiner, Command, GeometryMode};

use super::outline::{Entry, Outline, Outlines};
use super::pending::Pending;
use super::{Builder, Reason, TableEntry, calls};
use crate::camera::ViewError;
use crate::description::{ModelView, Pass};
use crate::lists::{MICROCODE, TEXTURE_ON};

/// A place where a pass calls a list.
struct Reach {
    step: usize,
    view: TableEntry,
    outline: Rc<Outline>,
    reason: Reason,
    /// An object is a thing of its own, even if another has the same list.
    is_object: bool,
}

pub(super) struct Replay<'a, 'b> {
    builder: &'b mut Builder<'a>,
    outlines: Outlines<'b>,
    pending: Pending,
    /// The last matrix command of the lists being taken apart. One list under two matrices is two things.
    placement: Option<u64>,
    drawn: HashSet<(SegmentedAddr, Option<u64>)>,
    /// On a map, these show only where nothing else does. In place they would cut through the lists that they stand
    /// for.
    far_copies: HashSet<SegmentedAddr>,
}

impl<'a, 'b> Replay<'a, 'b> {
    pub(super) fn new(builder: &'b mut Builder<'a>, outlines: Outlines<'b>) -> Self {
        Self {
            builder,
            outlines,
            pending: Pending::default(),
            placement: None,
            drawn: HashSet::new(),
            far_copies: HashSet::new(),
        }
    }

    /// Draws once all that a pass draws in any section and direction, and leaves the state as the view's own pass does.
    pub(super) fn whole_pass(mut self, pass: Pass) -> Result<(), ViewError> {
        if self.builder.is_map() {
            for list in self.builder.course.track.far_copies.iter().filter_map(|place| place.address) {
                let outline = self.outlines.of(list)?;
                self.outlines.any(&outline, &mut |outline| {
                    self.far_copies.insert(outline.list);
                    false
                })?;
            }
        }
        for Reach { step, view, outline, reason, is_object } in self.reaches(pass)? {
            self.placement = is_object.then_some(step as u64);
            if !self.has_piece(&outline, false)? {
                continue;
            }
            self.replay(pass, step + 1, view, true)?;
            match reason {
                // Taking a master list apart makes every part a call of the frame, whichever view it comes from.
                Reason::Master(pass, master) if !outline.is_piece => {
                    self.draw_parts(&outline, Reason::Whole(pass, master))?;
                }
                reason => self.draw(&outline, reason)?,
            }
        }
        self.replay(pass, usize::MAX, self.builder.table_entry(), true)?;
        self.pending.flush(&mut self.builder.list);
        Ok(())
    }

    /// Draws one list at its own coordinates, in the state in which the track first calls it.
    pub(super) fn one_list(mut self, list: SegmentedAddr) -> Result<(), ViewError> {
        if !self.replay_to_call_of(list)? {
            self.builder.open_pass(Pass::Opaque);
            self.builder.list.clear(GeometryMode::LIGHTING);
            self.builder.list.extend([TEXTURE_ON, Combiner::new([Cycle::MODULATE; 2]).into()]);
            self.builder.prepare_model(list);
        }
        self.pending.flush(&mut self.builder.list);
        self.builder.call(list, Reason::Chosen);
        Ok(())
    }

    fn replay_to_call_of(&mut self, list: SegmentedAddr) -> Result<bool, ViewError> {
        for pass in [Pass::Opaque, Pass::Translucent] {
            for Reach { step, view, outline, .. } in self.reaches(pass)? {
                if self.outlines.any(&outline, &mut |outline| outline.list == list)? {
                    self.replay(pass, step + 1, view, false)?;
                    return self.skip(&outline, Some(list));
                }
            }
        }
        Ok(false)
    }

    /// In the order of the steps, which is what translucent lists depend on.
    fn reaches(&mut self, pass: Pass) -> Result<Vec<Reach>, ViewError> {
        let course = self.builder.course;
        let views: Vec<_> = course.table_views().collect();
        let mut reaches = Vec::new();
        for (index, step) in course.track.pass(pass).iter().enumerate() {
            let mut known: HashSet<_> = self.builder.followers.left_out.iter().copied().collect();
            let is_object = matches!(step.matrix, Some(ModelView::Placed { .. }));
            self.outlines.spend(views.len())?;
            for &view in views.iter().filter(|&&view| self.builder.applies(step, view)) {
                for (list, reason) in calls(course, pass, step, view).filter(|(list, _)| known.insert(*list)) {
                    reaches.push(Reach { step: index, view, outline: self.outlines.of(list)?, reason, is_object });
                }
            }
        }
        Ok(reaches)
    }

    /// Sets the state that a view has after some steps of a pass, leaving out the calls of the last of them.
    fn replay(&mut self, pass: Pass, steps: usize, view: TableEntry, with_matrices: bool) -> Result<(), ViewError> {
        let course = self.builder.course;
        self.pending.forget();
        self.builder.list.push(CycleType::One);
        self.builder.open_pass(pass);
        for (index, step) in course.track.pass(pass).iter().enumerate().take(steps) {
            self.outlines.spend(1)?;
            if !self.builder.applies(step, view) {
                continue;
            }
            if let Some(words) = step.cmd {
                self.pending.add(words.0);
            }
            if with_matrices && let Some(matrix) = step.matrix {
                self.builder.place(matrix);
            }
            for (list, _) in calls(course, pass, step, view).filter(|_| index + 1 < steps) {
                let outline = self.outlines.of(list)?;
                self.skip(&outline, None)?;
            }
        }
        Ok(())
    }

    /// Takes the state from a list, up to the call of `until`. Tells whether that came.
    fn skip(&mut self, outline: &Outline, until: Option<SegmentedAddr>) -> Result<bool, ViewError> {
        if until == Some(outline.list) {
            return Ok(true);
        }
        self.outlines.spend(outline.entries.len() + 1)?;
        for entry in &outline.entries {
            match entry {
                Entry::State(word) => self.pending.add(*word),
                Entry::Call(called) if self.skip(called, until)? => return Ok(true),
                Entry::Call(_) | Entry::Matrix(_) => {}
            }
        }
        Ok(false)
    }

    fn has_piece(&self, outline: &Outline, drawn: bool) -> Result<bool, ViewError> {
        let is_drawn = |outline: &Outline| self.drawn.contains(&(outline.list, self.placement));
        self.outlines.any(outline, &mut |outline| outline.is_piece && is_drawn(outline) == drawn)
    }

    fn draw(&mut self, outline: &Outline, reason: Reason) -> Result<(), ViewError> {
        if !self.has_piece(outline, false)? {
            // A list of matrix commands alone may place the next one.
            let has_geometry = self.has_piece(outline, true)?;
            return if has_geometry { self.skip(outline, None).map(drop) } else { self.draw_parts(outline, reason) };
        }
        let is_far = |outline: &Outline| self.far_copies.contains(&outline.list);
        let (sinks, has_far_part) =
            (is_far(outline), !self.far_copies.is_empty() && self.outlines.any(outline, &mut |it| is_far(it))?);
        if !outline.is_piece && (has_far_part && !sinks || self.has_piece(outline, true)?) {
            return self.draw_parts(outline, reason);
        }
        self.pending.flush(&mut self.builder.list);
        if sinks {
            self.builder.list.viewport(self.builder.optics.viewport_behind());
        }
        self.builder.call(outline.list, reason);
        if sinks {
            self.builder.list.viewport(self.builder.optics.viewport);
        }
        self.outlines.any(outline, &mut |outline| {
            self.drawn.insert((outline.list, self.placement));
            false
        })?;
        self.skip(outline, None)?;
        self.pending.forget();
        Ok(())
    }

    fn draw_parts(&mut self, outline: &Outline, reason: Reason) -> Result<(), ViewError> {
        for entry in &outline.entries {
            match *entry {
                Entry::Call(ref called) => self.draw(called, reason)?,
                Entry::State(word) => self.pending.add(word),
                Entry::Matrix(word) => {
                    self.builder.list.word(word);
                    self.placement = matches!(MICROCODE.decode(word), Command::Matrix { .. }).then_some(word);
                }
            }
        }
        Ok(())
    }
}
