//! Jointed models and their animations, as the game stores them.
//!
//! An armature is a row of records that each begin with a kind and their length in words. A bone's record goes on with
//! a spare word, its list or 0, and its x, y and z. An animation has its number of frames at byte 8, and then points to
//! its values and to its channels. Each channel is a count of values and the index of the first: three for the model's
//! position, and then three for each bone's angles.

use std::collections::BTreeMap;

use gfxlens_gbi::memory::SegmentedAddr;
use glam::{Mat4, Vec3};

use crate::angle::Angle;
use crate::segments::{NotLoaded, Segments};

const BONE: u32 = 0;
/// The next bone hangs on the last one, and not beside it.
const DESCEND: u32 = 1;
const ASCEND: u32 = 2;
const END: u32 = 3;
const MAX_RECORDS: usize = 256;
const WORD: u32 = 4;
const CHANNEL_SIZE: u32 = 4;
const FRAME_COUNT_AT: u32 = 8;
const VALUES_AT: u32 = 12;
const CHANNELS_AT: u32 = 16;

/// Why a jointed model cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum SkeletonError {
    #[error("{0} is no armature of up to {MAX_RECORDS} records")]
    NoArmature(SegmentedAddr),
    #[error(transparent)]
    NotLoaded(#[from] NotLoaded),
}

pub(crate) struct Bone {
    /// An earlier bone.
    parent: Option<usize>,
    offset: Vec3,
    pub(crate) list: Option<SegmentedAddr>,
}

pub(crate) struct Armature {
    pub(crate) bones: Vec<Bone>,
    /// By clip and frame: the model's position, and then each bone's angles.
    postures: BTreeMap<(u8, u8), Vec<[i16; 3]>>,
}

fn word(segments: &Segments, at: SegmentedAddr) -> Result<u32, NotLoaded> {
    Ok(u32::from_be_bytes(segments.read(at, size_of::<u32>())?.as_chunks().0[0]))
}

fn half_word(segments: &Segments, at: SegmentedAddr) -> Result<u16, NotLoaded> {
    Ok(u16::from_be_bytes(segments.read(at, size_of::<u16>())?.as_chunks().0[0]))
}

impl Armature {
    /// With no posture yet.
    pub(super) fn read(segments: &Segments, armature: SegmentedAddr) -> Result<Self, SkeletonError> {
        let (mut bones, mut at) = (Vec::<Bone>::new(), armature);
        let (mut last, mut descends) = (None, false);
        let parent_of = |bones: &[Bone], bone: Option<usize>| bones[bone?].parent;
        for _ in 0..MAX_RECORDS {
            let field = |index: u32| word(segments, at.plus(index * WORD));
            match field(0)? {
                BONE => {
                    let parent = if descends { last } else { parent_of(&bones, last) };
                    let offset = [field(4)?, field(5)?, field(6)?].map(|number| number.cast_signed() as f32).into();
                    let list = Some(SegmentedAddr(field(3)?)).filter(|list| list.0 != 0);
                    (last, descends) = (Some(bones.len()), false);
                    bones.push(Bone { parent, offset, list });
                }
                DESCEND => descends = true,
                ASCEND => last = parent_of(&bones, last),
                END => return Ok(Self { bones, postures: BTreeMap::new() }),
                _ => break,
            }
            at = at.plus(field(1)?.wrapping_mul(WORD));
        }
        Err(SkeletonError::NoArmature(armature))
    }

    /// Reads one frame of an animation in the table at `clips`. Past the end of either, the first frame or value counts.
    pub(super) fn read_frame(
        &mut self,
        segments: &Segments,
        clips: SegmentedAddr,
        clip: u8,
        frame: u8,
    ) -> Result<(), NotLoaded> {
        let animation = SegmentedAddr(word(segments, clips.plus(u32::from(clip) * WORD))?);
        let within = |index: u16, count: u16| if index < count { index } else { 0 };
        let shown = within(frame.into(), half_word(segments, animation.plus(FRAME_COUNT_AT))?);
        let values = SegmentedAddr(word(segments, animation.plus(VALUES_AT))?);
        let mut channel = SegmentedAddr(word(segments, animation.plus(CHANNELS_AT))?);
        let mut posture = vec![[0; 3]; self.bones.len() + 1];
        for value in posture.as_flattened_mut() {
            let (count, first) = (half_word(segments, channel)?, half_word(segments, channel.plus(2))?);
            *value = half_word(segments, values.plus(2 * (u32::from(first) + u32::from(within(shown, count)))))?
                .cast_signed();
            channel = channel.plus(CHANNEL_SIZE);
        }
        self.postures.insert((clip, frame), posture);
        Ok(())
    }

    /// Every number of every posture.
    pub(super) fn fact_words(&self) -> impl Iterator<Item = i32> {
        self.postures.values().flatten().flatten().map(|&value| value.into())
    }

    /// The matrix of each bone in a frame that has been learnt. A bone is turned about x, then y, then z.
    pub(crate) fn matrices(&self, model: Mat4, clip: u8, frame: u8) -> Vec<Mat4> {
        let Some([position, angles @ ..]) = self.postures.get(&(clip, frame)).map(Vec::as_slice) else {
            return Vec::new();
        };
        let mut matrices: Vec<Mat4> = Vec::new();
        for (bone, angles) in self.bones.iter().zip(angles) {
            let shift = if matrices.is_empty() { position.map(f32::from).into() } else { Vec3::ZERO };
            let [x, y, z] = angles.map(|angle| Angle(angle.cast_unsigned()).radians());
            let turn = Mat4::from_rotation_z(z) * Mat4::from_rotation_y(y) * Mat4::from_rotation_x(x);
            let parent = bone.parent.map_or(model, |parent| matrices[parent]);
            matrices.push(parent * Mat4::from_translation(bone.offset + shift) * turn);
        }
        matrices
    }
}
