//! Reading a checkout of the decompilation: the real one where there is one, and a small made-up one.

mod builds;
mod made_up;
mod retail;

use std::process::ExitCode;

use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_gbi::{Command, Vertex, rdp};
use gfxlens_mk64::{Course, MICROCODE};

fn main() -> ExitCode {
    gfxlens_testkit::run([made_up::trials(), builds::trials(), retail::trials()].into_iter().flatten().collect())
}

fn segment(course: &Course, number: u8) -> &[u8] {
    course.segments().find(|(segment, _)| *segment == Segment::new(number)).expect("the segment is loaded").1
}

fn bytes_at(course: &Course, address: SegmentedAddr) -> &[u8] {
    &segment(course, address.segment().number())[address.offset() as usize..]
}

/// One step of drawing, with what it loads in place of any address.
#[derive(Debug, PartialEq)]
enum Drawn<'a> {
    Vertices(&'a [u8]),
    Texture(&'a [u8]),
    Other(Command),
}

/// What a list draws, wherever its parts lie.
fn drawing(course: &Course, list: SegmentedAddr) -> Vec<Drawn<'_>> {
    const SMALLEST_TEXTURE: usize = 0x800;
    let commands = bytes_at(course, list).as_chunks().0.iter().map(|&word| MICROCODE.decode(u64::from_be_bytes(word)));
    let steps = commands.take_while(|&command| command != Command::End).flat_map(|command| match command {
        Command::Call { address } => drawing(course, address),
        Command::Vertices { address, count, .. } => {
            vec![Drawn::Vertices(&bytes_at(course, address)[..usize::from(count) * Vertex::SIZE])]
        }
        Command::Rdp(rdp::Command::SetTextureImage { image }) => {
            vec![Drawn::Texture(&bytes_at(course, image.address)[..SMALLEST_TEXTURE])]
        }
        other => vec![Drawn::Other(other)],
    });
    steps.collect()
}
