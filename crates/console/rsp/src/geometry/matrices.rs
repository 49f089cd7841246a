//! The modelview stack, the projection, and their product.

use std::array::from_fn;

use gfxlens_gbi::Matrix;

use crate::Problem;
use crate::fixed::Fixed;
use crate::precision::{Precision, Rows};

pub(crate) struct Matrices<P: Precision> {
    modelview: Rows<P>,
    projection: Rows<P>,
    stack: Vec<Rows<P>>,
    combined: Rows<P>,
    combined_is_stale: bool,
    /// Whether a list has overwritten the combined matrix since the others last changed.
    pub(super) is_forced: bool,
}

fn widen<P: Precision>(matrix: &Matrix) -> Rows<P> {
    matrix.0.map(|row| row.map(|element| P::widen(Fixed(element))))
}

pub(super) fn narrow<P: Precision>(rows: &Rows<P>) -> Matrix {
    Matrix(rows.map(|row| row.map(|element| P::narrow(element).0)))
}

fn product<P: Precision>(first: &Rows<P>, then: &Rows<P>) -> Rows<P> {
    from_fn(|index| from_fn(|column| P::dot(index, first[index], then.map(|row| row[column]))))
}

impl<P: Precision> Matrices<P> {
    pub(super) fn new() -> Self {
        let zero = Rows::<P>::default();
        Self {
            modelview: zero,
            projection: zero,
            stack: Vec::new(),
            combined: zero,
            combined_is_stale: false,
            is_forced: false,
        }
    }

    pub(super) fn apply(&mut self, matrix: &Matrix, projection: bool, load: bool) {
        let target = if projection { &mut self.projection } else { &mut self.modelview };
        let matrix = widen::<P>(matrix);
        *target = if load { matrix } else { product::<P>(&matrix, target) };
        (self.combined_is_stale, self.is_forced) = (true, false);
    }

    pub(super) fn push(&mut self, limit: usize) -> Result<(), Problem> {
        if self.stack.len() >= limit {
            return Err(Problem::MatrixStackFull { limit });
        }
        self.stack.push(self.modelview);
        Ok(())
    }

    pub(super) fn can_pop(&self) -> bool {
        !self.stack.is_empty()
    }

    pub(super) fn pop(&mut self) -> Result<(), Problem> {
        self.modelview = self.stack.pop().ok_or(Problem::MatrixStackEmpty)?;
        (self.combined_is_stale, self.is_forced) = (true, false);
        Ok(())
    }

    pub(super) fn modelview(&self) -> Matrix {
        narrow::<P>(&self.modelview)
    }

    pub(super) fn projection(&self) -> Matrix {
        narrow::<P>(&self.projection)
    }

    /// Modelview times projection, unless a list has overwritten it since either changed.
    pub(super) fn combined(&mut self) -> Rows<P> {
        if std::mem::take(&mut self.combined_is_stale) {
            (self.combined, self.is_forced) = (product::<P>(&self.modelview, &self.projection), false);
        }
        self.combined
    }

    /// Replaces bytes of the combined matrix's RDRAM form, even if it is stale. They must lie within it.
    pub(super) fn overwrite_combined(&mut self, offset: usize, bytes: &[u8]) {
        let mut form = narrow::<P>(&self.combined).encode();
        form[offset..][..bytes.len()].copy_from_slice(bytes);
        self.combined = widen::<P>(&Matrix::decode(&form));
        self.is_forced = true;
    }

    pub(crate) fn keep_combined(&mut self, keep: bool) {
        self.combined_is_stale = !keep;
    }
}
