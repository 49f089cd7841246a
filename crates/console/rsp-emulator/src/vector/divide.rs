//! The divider. It takes and gives 32 bits, a half at a time.

use gfxlens_rsp::divider::{inverse_root, reciprocal};

use super::VectorUnit;

#[derive(Default)]
pub(super) struct Divider {
    /// From `VRCPH` or `VRSQH`, until the next division.
    input_high: Option<i16>,
    output_high: i16,
}

impl Divider {
    #[inline(always)]
    fn divide(&mut self, input: i32, function: impl Fn(i32) -> i32) -> i16 {
        let output = function(input);
        (self.input_high, self.output_high) = (None, (output >> 16) as i16);
        output as i16
    }

    fn with_high_half(&self, low: i16) -> i32 {
        self.input_high.map_or(low.into(), |high| i32::from(high) << 16 | i32::from(low as u16))
    }
}

impl VectorUnit {
    #[inline(always)]
    pub(crate) fn vrcp(&mut self, input: i16) -> i16 {
        self.divider.divide(input.into(), reciprocal)
    }

    #[inline(always)]
    pub(crate) fn vrcpl(&mut self, low: i16) -> i16 {
        self.divider.divide(self.divider.with_high_half(low), reciprocal)
    }

    #[inline(always)]
    pub(crate) fn vrsq(&mut self, input: i16) -> i16 {
        self.divider.divide(input.into(), inverse_root)
    }

    #[inline(always)]
    pub(crate) fn vrsql(&mut self, low: i16) -> i16 {
        self.divider.divide(self.divider.with_high_half(low), inverse_root)
    }

    /// Takes the high half of the next input, and gives that of the last output.
    #[inline(always)]
    pub(crate) fn vrcph(&mut self, high: i16) -> i16 {
        self.divider.input_high = Some(high);
        self.divider.output_high
    }
}
