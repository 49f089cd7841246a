//! Addresses that the hardware does not take as they are written.

use gfxlens::{PhysicalAddr, Scene, SegmentedAddr};
use gfxlens_gbi::memory::SegmentTable;
use gfxlens_gbi::{Command, rdp};
use gfxlens_rdp::LoadKind;
use gfxlens_scene::recording::{Cause, TextureLoad};

use crate::Lint;
use crate::found::Found;

/// The RSP's transfers and the RDP's loads move this many bytes at a time.
const WORD: u32 = 8;
const PALETTE_COLOR_BYTES: u32 = 2;
const IMAGE_ALIGNMENT: u32 = 64;
/// A load of rows this long hangs if it starts 1 to 7 bytes past a multiple of 16.
const HANGING_ROW_BYTES: usize = 58;

pub(super) fn check_rsp(at: Cause, command: &Command, segments: &SegmentTable, found: &mut Found) {
    let Some(address) = command.address() else { return };
    let segment = address.segment();
    if segment.number() != 0 && segments.resolve(segment.at(0)).get() == 0 {
        let message = format!("{address} is in segment {segment}, whose base is 0; set it or load the segment");
        found.command(Lint::UnsetSegment, at, &[], message);
    }
    let physical = segments.resolve(address);
    if physical.is_past_rdram() {
        let message = format!("{address} is at {physical}, past the end of a console's RDRAM");
        found.command(Lint::BadAddress, at, &[], message);
    }
    let excess = physical.get() % WORD;
    let is_read_by_rsp = !matches!(command, Command::Rdp(_));
    if is_read_by_rsp && excess != 0 {
        let read = SegmentedAddr(address.0.wrapping_sub(excess));
        let message = format!("the RSP reads from {read} in place of {address}; align the data to {WORD} bytes");
        found.command(Lint::MisalignedAddress, at, &[], message);
    }
}

pub(super) fn check_rdp(at: Cause, command: &rdp::Command, load: Option<&TextureLoad>, found: &mut Found) {
    match (*command, load) {
        (rdp::Command::SetColorImage { image }, _) => check_image(at, "colour", image.address, found),
        (rdp::Command::SetDepthImage { address }, _) => check_image(at, "depth", address, found),
        (_, Some(load)) => check_texels(at, load, found),
        _ => {}
    }
}

fn check_image(at: Cause, kind: &str, address: SegmentedAddr, found: &mut Found) {
    let address = PhysicalAddr::new(address.0);
    if !address.get().is_multiple_of(IMAGE_ALIGNMENT) {
        let message = format!("the {kind} image at {address} must be aligned to {IMAGE_ALIGNMENT} bytes");
        found.command(Lint::MisalignedAddress, at, &[], message);
    }
}

fn check_texels(at: Cause, load: &TextureLoad, found: &mut Found) {
    let address = PhysicalAddr::new(load.image.value.address.0);
    let related = [("image set", Some(load.image.by))];
    let row_bytes = load.load.rows().next().map_or(0, |row| row.len());
    if load.kind != LoadKind::Palette && (1..WORD).contains(&(address.get() % 16)) && row_bytes >= HANGING_ROW_BYTES {
        let message = format!(
            "loading rows of {row_bytes} bytes from RDRAM {address} hangs the RDP; align the image to {WORD} bytes"
        );
        found.command(Lint::LoadHang, at, &related, message);
    } else if !address.get().is_multiple_of(WORD) {
        let message = format!("the texture image at RDRAM {address} must be aligned to {WORD} bytes");
        found.command(Lint::MisalignedAddress, at, &related, message);
    }
}

/// What lies after an array is the linker's choice, and so may differ in the next build.
pub(super) fn check_array(load: &TextureLoad, scene: &Scene, found: &mut Found) {
    let Some(source) = scene.source_line(load.address()) else { return };
    // Two files may each have a static array of this name.
    let array = scene.symbols().and_then(|symbols| symbols.find(&source.symbol));
    let Some(array) = array.filter(|array| array.address.plus(source.offset) == load.address()) else { return };
    // The RDP fetches a whole word for a palette's last colour, and keeps only the colour.
    let unused = if load.kind == LoadKind::Palette { WORD - PALETTE_COLOR_BYTES } else { 0 };
    let reach = load.load.source().end.saturating_sub(PhysicalAddr::new(load.image.value.address.0).get() + unused);
    // A load moves whole words.
    let excess = (source.offset + reach).saturating_sub(array.size.next_multiple_of(WORD));
    if excess > 0 {
        let message = format!(
            "this reads {excess} bytes past the end of {}, which has {}; load less, or lengthen the array",
            source.symbol, array.size
        );
        found.command(Lint::LoadPastArray, load.command.by, &[("image set", Some(load.image.by))], message);
    }
}
