//! The options that pick views, and how their values are written.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Direction, Players, Projection, Switch};
use crate::{Form, Key, Size};

/// A section's number is a byte, and the last value stands for none.
pub const MAX_SECTION: u32 = 254;
const ALL: &str = "all";
const START: &str = "start";
const CHASE: &str = "chase";

/// The options of views that this crate defines, in the order of help. An input may have more of its own.
pub static SHARED: &[&Key] = &[
    &TRACK, &CAMERA, &ROTATE, &SECTION, &FACING, &ORBIT, &EYE, &LOOK_AT, &WHOLE, &LIST, &MIRROR, &PLAYERS, &TICK,
    &SIZE, &VI,
];
/// What every input takes.
pub static PICTURE: &[&Key] = &[&SIZE, &VI];
/// What a [`Stage`](crate::Stage) takes, as it frames whatever lists it is given.
pub static FRAMING: &[&Key] = &[&CAMERA, &ROTATE, &FACING, &ORBIT, &EYE, &LOOK_AT];

/// One of an input's [levels](crate::Levels).
pub static TRACK: Key = Key {
    repeats: true,
    neutral: &[ALL],
    ..Key::new::<String>(
        "track",
        "TRACK",
        "By id or name: 10, 0x0A, toads-turnpike [default: the first; where whole tracks are taken, all]",
    )
    .of_view()
};
/// A parallel projection.
pub static CAMERA: Key = Key {
    neutral: &[CHASE],
    conflicts: &["orbit", "eye"],
    choices: || std::iter::once(CHASE).chain(Projection::ALL.map(Projection::name)).collect(),
    ..Key::new::<CameraName>("camera", "NAME", "The usual camera, or a map in a parallel projection [default: chase]")
        .of_view()
};
/// The turn of a map.
pub static ROTATE: Key = Key {
    form: Form::Numbers,
    requires: &["camera"],
    ..Key::new::<Numbers<1, 1>>("rotate", "DEGREES", "Turns a map clockwise").of_view()
};
/// A part of a level.
pub static SECTION: Key = Key {
    repeats: true,
    neutral: &[ALL, START],
    ..Key::new::<OrAll<Sections>>(
        "section",
        "N",
        "The chase camera in the middle of this section, or a map fitted to it [default: at the start]",
    )
    .of_view()
};
/// A direction to look in.
pub static FACING: Key = Key {
    repeats: true,
    neutral: &[ALL],
    ..Key::new::<OrAll<Direction>>(
        "facing",
        "n|e|s|w",
        "The direction in which the camera looks [default: along the driving line; for a model, its front]",
    )
    .of_view()
};
/// A side to frame a model from.
pub static ORBIT: Key = Key {
    form: Form::Numbers,
    conflicts: &["section", "eye"],
    ..Key::new::<Numbers<1, 2>>(
        "orbit",
        "YAW[,PITCH]",
        "For a model: frames it from this many degrees round from +z towards +x, and above the level",
    )
    .of_view()
};
/// The position of a free camera.
pub static EYE: Key = Key {
    form: Form::Numbers,
    requires: &["look_at"],
    ..Key::new::<Numbers<3, 3>>(
        "eye",
        "X,Y,Z",
        "A free camera; the floor below it picks the section, unless --section does",
    )
    .of_view()
};
/// What that looks at.
pub static LOOK_AT: Key = Key {
    form: Form::Numbers,
    requires: &["eye"],
    ..Key::new::<Numbers<3, 3>>("look_at", "X,Y,Z", "What the free camera looks at").of_view()
};
/// The lists of all sections at once.
pub static WHOLE: Key = Key {
    conflicts: &["list"],
    ..Key::flag("whole", "Draws all that any section and direction draws, once, in place of one master list").of_view()
};
/// Lists by symbol or address.
pub static LIST: Key = Key {
    form: Form::Address,
    repeats: true,
    ..Key::new::<String>(
        "list",
        "ADDR|SYMBOL",
        "Draws this list alone, framed to fit unless --section or --eye places the camera; for a model, repeat it to run \
         several in order [default for a model: the lists that nothing calls]",
    )
    .of_view()
};
/// Mirror mode.
pub static MIRROR: Key = Key::flag("mirror", "Mirror mode").of_view();
/// Split screen.
pub static PLAYERS: Key = Key {
    neutral: &["1"],
    choices: || vec!["1", "2", "3", "4"],
    ..Key::new::<Players>(
        "players",
        "N",
        "Splits the screen as the game does for 1 to 4 players, who all see this view",
    )
    .of_view()
};
/// The game's time.
pub static TICK: Key = Key {
    neutral: &["0"],
    ..Key::new::<u64>("tick", "N", "The time for water and all that moves, at 60 ticks a second [default: 0]").of_view()
};
/// The picture's size.
pub static SIZE: Key = Key::new::<Size>(
    "size",
    "WxH",
    "Up to 4096x4096 [default: the frame's own size, at which the pixels are the console's; for a map, its own shape \
     with 2048 on the longer side]",
)
.of_view();
/// The VI's filters.
pub static VI: Key = Key::new::<Switch>(
    "vi",
    "on|off",
    "The video interface's anti-aliasing and filters [default: on for a track or a model, off for a memory image, \
     and for a save state as its registers say]",
)
.of_view();

/// A value, or `None` for `all`.
pub(super) struct OrAll<T>(pub(super) Option<T>);

impl<T: FromStr> FromStr for OrAll<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(Self(if text.eq_ignore_ascii_case(ALL) { None } else { Some(text.parse()?) }))
    }
}

/// `7`, `3-9`, or `None` for `start`.
pub(super) struct Sections(pub(super) Option<RangeInclusive<u32>>);

impl FromStr for Sections {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case(START) {
            return Ok(Self(None));
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match [first, last].map(|number| number.trim().parse()) {
            [Ok(first), Ok(last)] if 1 <= first && first <= last && last <= MAX_SECTION => Ok(Self(Some(first..=last))),
            _ => Err(format!("`{text}` is not a section; use 1 to {MAX_SECTION}, a range such as 3-9, start or all")),
        }
    }
}

/// A projection, or `None` for `chase`.
pub(super) struct CameraName(pub(super) Option<Projection>);

impl FromStr for CameraName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let projection = Projection::ALL.into_iter().find(|projection| projection.name().eq_ignore_ascii_case(text));
        if projection.is_none() && !text.eq_ignore_ascii_case(CHASE) {
            return Err(format!("`{text}` is not one of {}", (CAMERA.choices)().join(", ")));
        }
        Ok(Self(projection))
    }
}

/// From `MIN` to `MAX` finite numbers, with commas between.
#[derive(Clone, Debug)]
pub struct Numbers<const MIN: usize, const MAX: usize>(pub Vec<f64>);

impl<const MIN: usize, const MAX: usize> FromStr for Numbers<MIN, MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let finite = |number: &str| number.trim().parse().ok().filter(|number: &f64| number.is_finite());
        match text.split(',').map(finite).collect::<Option<Vec<_>>>() {
            Some(numbers) if (MIN..=MAX).contains(&numbers.len()) => Ok(Self(numbers)),
            _ if MAX == 1 => Err(format!("`{text}` is not a finite number")),
            _ if MIN == MAX => Err(format!("`{text}` is not {MAX} finite numbers with commas between")),
            _ => Err(format!("`{text}` is not {MIN} to {MAX} finite numbers with commas between")),
        }
    }
}
