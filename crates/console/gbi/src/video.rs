//! The settings of the video interface (VI).

// The bits of `VI_CONTROL`, which is also called `VI_STATUS`.
const GAMMA: u32 = 1 << 3;
const DIVOT: u32 = 1 << 4;
/// The upper bit of the anti-aliasing mode. Modes 0 and 1 differ only in when they fetch; 2 and 3 read no coverage.
const NO_ANTIALIASING: u32 = 1 << 9;
const DITHER_FILTER: u32 = 1 << 16;

/// What the VI does to each pixel of a colour image, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoFilters {
    /// Blends a partly covered pixel with its neighbours. Without it, every pixel counts as wholly covered.
    pub antialiasing: bool,
    /// `OS_VI_DITHER_FILTER_ON`: smooths the wholly covered pixels.
    pub dither_filter: bool,
    /// `OS_VI_DIVOT_ON`: takes a median along the row, next to partly covered pixels.
    pub divot_filter: bool,
    /// `OS_VI_GAMMA_ON`: takes the square root of each channel.
    pub gamma: bool,
}

impl VideoFilters {
    /// What most games with 16-bit images set.
    pub const USUAL: Self = Self { antialiasing: true, dither_filter: true, divot_filter: true, gamma: false };

    /// What a value of `VI_CONTROL` turns on.
    pub fn of_control(control: u32) -> Self {
        Self {
            antialiasing: control & NO_ANTIALIASING == 0,
            dither_filter: control & DITHER_FILTER != 0,
            divot_filter: control & DIVOT != 0,
            gamma: control & GAMMA != 0,
        }
    }

    /// The names of those that are on.
    pub fn names(self) -> Vec<&'static str> {
        let all = [
            (self.antialiasing, "anti-aliasing"),
            (self.dither_filter, "dither filter"),
            (self.divot_filter, "divot filter"),
            (self.gamma, "gamma"),
        ];
        all.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name).collect()
    }
}
