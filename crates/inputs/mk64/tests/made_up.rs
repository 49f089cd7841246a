//! The whole road from an image to frames, on a small track made up here.

use gfxlens_gbi::memory::{PhysicalAddr, SegmentTable, SegmentedAddr};
use gfxlens_gbi::{Command, Matrix, rdp};
use gfxlens_mk64::description::ActorKind;
use gfxlens_mk64::formats::{CourseVertex, PathPoint, Spawn, SurfaceRecord, packed, write_array};
use gfxlens_mk64::rom::ByteOrder;
use gfxlens_mk64::segments::{GEOMETRY_LISTS, TRACK_DATA, VERTICES};
use gfxlens_mk64::{Course, Frame, Game, LoadError, MICROCODE, Pass, Reason, SectionRule, View, ViewError};
use gfxlens_rom_writer::CourseData;
use gfxlens_scene::stage::ENTRY;
use gfxlens_scene::{Camera, Direction};

const DESCRIPTION: &str = include_str!("made_up.toml");
const SECTION_LENGTH: i16 = 400;

fn commands(commands: &[Command]) -> Vec<u8> {
    commands.iter().flat_map(|command| MICROCODE.encode(command).unwrap().to_be_bytes()).collect()
}

fn geometry_list(section: u8) -> SegmentedAddr {
    GEOMETRY_LISTS.at(0x18 * u32::from(section - 1))
}

fn master_list(section: u8, direction: Direction) -> SegmentedAddr {
    TRACK_DATA.at(0x10 * (4 * u32::from(section - 1) + direction as u32))
}

fn data() -> CourseData {
    let mut data = CourseData { track_data: vec![0; 0x600], textures: vec![vec![7; 0x800]], ..CourseData::default() };
    let mut put = |offset: u32, bytes: &[u8]| data.track_data[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    let mut surfaces = Vec::new();
    for section in 1..=3 {
        let (south, north) = (-SECTION_LENGTH * i16::from(section - 1), -SECTION_LENGTH * i16::from(section));
        let corners = [[-50, 0, south], [150, 0, south], [150, 0, north], [-50, 0, north]];
        let address = VERTICES.at(16 * data.vertices.len() as u32);
        data.vertices.extend(corners.map(|position| CourseVertex { position, color: [200; 3], ..Default::default() }));
        let quad = Command::TrianglePair { first: [0, 1, 2], second: [0, 2, 3] };
        data.geometry_lists.extend(commands(&[Command::Vertices { address, first: 0, count: 4 }, quad, Command::End]));
        surfaces.push(SurfaceRecord { list: geometry_list(section), surface: 1, section, flags: 0 });
        for direction in Direction::ALL {
            let master = master_list(section, direction);
            put(master.offset(), &commands(&[Command::Call { address: geometry_list(section) }, Command::End]));
            put(0x100 + master.offset() / 4, &master.0.to_be_bytes());
        }
    }
    put(0x200, &write_array(&surfaces));
    let point = |index: i16| PathPoint { position: [20, 0, -50 * index - 25], section: index as u16 / 8 + 1 };
    put(0x300, &write_array(&(0..24).map(point).collect::<Vec<_>>()));
    put(0x400, &write_array(&[Spawn { position: [30, 0, -300], id: 0 }]));
    let trees = [([60, 3, -300], 1), ([60, 0, -900], 1), ([60, 0, -200], 2), ([60, 0, 50], 1)];
    put(0x500, &write_array(&trees.map(|(position, id)| Spawn { position, id })));
    data.geometry_lists.extend(packed::unpack(&[0x1A, 0x50, 0x50, 0x2A, 0xFF]).unwrap());
    data
}

fn open(data: &CourseData, description: &str) -> Game {
    let image = data.to_image("STRIP").unwrap();
    Game::from_image(image.bytes, &(image.description_keys + description)).unwrap()
}

fn load(game: &Game, mirror: bool) -> Result<Course, LoadError> {
    game.load(game.tracks().next().unwrap(), mirror)
}

fn course(mirror: bool) -> Course {
    load(&open(&data(), DESCRIPTION), mirror).unwrap()
}

fn frame(course: &Course, camera: Camera) -> Result<Frame, ViewError> {
    course.frame(&View { camera, ..View::default() })
}

fn free(eye: [f32; 3], look_at: [f32; 3]) -> Camera {
    Camera::Free { eye, look_at, section: None }
}

/// The frame's own commands, and the segments that they set.
fn decode(frame: &Frame) -> (Vec<Command>, SegmentTable) {
    let words = (0..).map(|index| u64::from_be_bytes(frame.scene.rdram().read_array(ENTRY.plus(8 * index)).unwrap()));
    let list: Vec<_> =
        words.map(|word| MICROCODE.decode(word)).take_while(|&command| command != Command::End).collect();
    let mut table = SegmentTable::default();
    for command in &list {
        if let Command::SetSegment { segment, base } = *command {
            table.set(segment, base);
        }
    }
    (list, table)
}

/// The translation of the model-view under which the root with this reason is called.
fn translation(frame: &Frame, reason: Reason) -> [f32; 3] {
    let root = frame.roots.0.iter().find(|root| root.reason == reason).unwrap();
    let before = &decode(frame).0[..(root.command.get() - ENTRY.get()) as usize / 8];
    let address = before.iter().rev().find_map(|command| match command {
        Command::Matrix { address, projection: false, .. } => Some(PhysicalAddr::new(address.0)),
        _ => None,
    });
    let [x, y, z, _] = Matrix::decode(&frame.scene.rdram().read_array(address.unwrap()).unwrap()).0[3];
    [x, y, z].map(|fixed| (fixed as f32 / 655.36).round() / 100.0)
}

#[test]
fn an_image_gives_back_its_segments_in_every_byte_order() {
    let data = data();
    for order in ByteOrder::ALL {
        let mut image = data.to_image("STRIP").unwrap();
        order.convert(&mut image.bytes);
        let game = Game::from_image(image.bytes, &(image.description_keys + DESCRIPTION)).unwrap();
        assert_eq!((game.rom().unwrap().byte_order(), &*game.rom().unwrap().header().name), (order, "STRIP"));
        let course = load(&game, false).unwrap();
        let segments: Vec<_> = course.segments().map(|(segment, bytes)| (segment.number(), bytes)).collect();
        assert_eq!(segments[1..4], [(5, &*data.textures[0]), (6, &*data.track_data), (7, &*data.geometry_lists)]);
        assert_eq!(segments[0].1.len(), 12 * 16);
        // The last holds the banner's stand-in.
        assert!(segments.iter().map(|&(number, _)| number).eq([4, 5, 6, 7, 9, 0xD]));
    }
}

#[test]
fn the_start_frame_is_complete_and_in_the_games_order() {
    let course = course(false);
    let frame = course.frame(&View::default()).unwrap();
    let viewpoint = frame.viewpoint;
    assert_eq!(
        [viewpoint.eye, viewpoint.look_at].map(|at| at.map(|x| (x * 10.0).round())),
        [[200., 150., -100.], [200., 55., -1300.]]
    );
    let master = course.table_entries().next().unwrap();
    let reasons: Vec<_> = frame.roots.0.iter().map(|root| root.reason).collect();
    let (tree, item_box) = (Reason::Actor(ActorKind::Billboard), Reason::Actor(ActorKind::ItemBox));
    let (road, water) = (Reason::Master(Pass::Opaque, master), Reason::Fixed(Pass::Translucent));
    assert_eq!(reasons, [road, Reason::Banner, tree, water, item_box]);
    assert_eq!((translation(&frame, tree), translation(&frame, item_box)), ([60., 0., -300.], [30., 8.66, -300.]));

    let (list, segments) = decode(&frame);
    assert_eq!(list.last(), Some(&rdp::Command::SyncFull.into()));
    assert!(!list.iter().any(|command| matches!(command, Command::Unknown { .. })));
    for root in &frame.roots.0 {
        let word = u64::from_be_bytes(frame.scene.rdram().read_array(root.command).unwrap());
        assert_eq!(MICROCODE.decode(word), Command::Call { address: root.list });
        assert!(frame.scene.rdram().supplies(segments.resolve(root.list), 8));
    }
    assert!(!frame.scene.rdram().supplies(segments.resolve(SegmentedAddr(0x0A00_0000)), 1));
}

#[test]
fn each_section_and_direction_calls_its_master_list() {
    for mirror in [false, true] {
        let course = course(mirror);
        assert_eq!(course.every_camera().len(), 12);
        for (camera, master) in course.every_camera().into_iter().zip(course.table_entries()) {
            let frame = frame(&course, camera).unwrap();
            assert_eq!(master.list, master_list(master.section, master.direction));
            let has = |reason| frame.roots.0.iter().any(|root| root.reason == reason);
            assert!(has(Reason::Master(Pass::Opaque, master)) && !has(Reason::ForPosition(Pass::Opaque)));
            // The description asks for this list whenever the camera looks along +x in section 2.
            let looks_along_x = frame.viewpoint.look_at[0] - frame.viewpoint.eye[0] > 50.0;
            assert_eq!(has(Reason::ForView(Pass::Opaque)), master.section == 2 && looks_along_x);
        }
    }
}

#[test]
fn a_free_camera_takes_its_section_from_the_floor_or_else_the_path() {
    let course = course(false);
    let above = frame(&course, free([0., 900., -500.], [0., 0., -500.])).unwrap();
    assert_eq!(above.viewpoint.to_string(), "section 2 (from the floor below), facing N");
    let beside = frame(&course, free([500., 9., -1000.], [0., 0., -1000.])).unwrap();
    assert_eq!(beside.viewpoint.section, Some((3, SectionRule::NearestPathPoint)));
    assert_eq!(
        (beside.viewpoint.direction, beside.roots.0[0].reason),
        (Direction::West, Reason::ForPosition(Pass::Opaque))
    );
}

#[test]
fn actors_behind_the_camera_are_drawn_only_when_it_can_see_them() {
    let course = course(false);
    let trees = |look_at| {
        let roots = frame(&course, free([0., 900., -100.], look_at)).unwrap().roots;
        roots.0.iter().filter(|root| root.reason == Reason::Actor(ActorKind::Billboard)).count()
    };
    assert_eq!([[0., 900., -200.], [0., 0., -100.]].map(trees), [1, 2]);
}

#[test]
fn mirror_mode_reflects_the_track_its_actors_and_its_start() {
    let course = course(true);
    let start = course.frame(&View::default()).unwrap();
    assert_eq!(start.viewpoint.eye[0].round(), -20.0);
    assert_eq!(translation(&start, Reason::Actor(ActorKind::Billboard)), [-60., 0., -300.]);
    let section_at = |x| frame(&course, free([x, 9., -9.], [0., 0., -99.])).unwrap().viewpoint.section.unwrap().1;
    assert_eq!([-140., 140.].map(section_at), [SectionRule::Floor, SectionRule::NearestPathPoint]);
}

#[test]
fn patches_and_ticks_change_the_frame_but_not_the_segments() {
    let course = course(false);
    let frame = course.frame(&View { tick: 402 * 29 * 1_000_000_000 + 10, ..View::default() }).unwrap();
    let (unpatched, segments) = course.unpatched_memory();
    let words =
        |at| [&unpatched, frame.scene.rdram()].map(|rdram| rdram.read_array::<4>(segments.resolve(at)).unwrap());
    assert_eq!(words(VERTICES.at(4 * 16 + 12)), [[200, 200, 200, 255], [1, 2, 3, 99]]);
    assert_eq!(words(VERTICES.at(3 * 16 + 12)), [[200, 200, 200, 255]; 2]);
    assert_eq!(words(GEOMETRY_LISTS.at(0x58)), [[0xF2, 0, 0, 0], [0xF2, 0, 0, 90]]);
    assert_eq!(translation(&frame, Reason::Fixed(Pass::Translucent)), [0., -1., 0.]);
}

#[test]
fn an_actor_without_data_is_left_out_and_reported() {
    let course = load(
        &open(&data(), &DESCRIPTION.replace("[0x0D000000,", "[0x0B000000,").replace("0x0D000008", "0x0B000008")),
        false,
    )
    .unwrap();
    let [note] = &course.notes().sentences()[..] else { panic!("{:?}", course.notes()) };
    assert!(note.starts_with("Left out: the banner ("), "{note}");
    assert_eq!((course.facts().actors, course.facts().surface_triangles), (4, 6));
}

#[test]
fn a_shared_model_that_the_image_lacks_has_a_stand_in() {
    let course = course(false);
    let [note] = &course.notes().sentences()[..] else { panic!("{:?}", course.notes()) };
    assert!(note.contains("are drawn as stand-ins; this image lacks the game's"), "{note}");
    assert_eq!(course.facts().actors, 5);
}

#[test]
fn impossible_views_are_errors() {
    let course = course(false);
    let error = |camera| frame(&course, camera).unwrap_err();
    let missing = error(Camera::Section { section: 4, facing: None });
    assert_eq!(missing.to_string(), "Test Strip has no section 4; its sections are 1 to 3");
    assert_eq!(error(free([1.; 3], [1.; 3])), ViewError::NoLineOfSight);
    assert_eq!(error(free([f32::NAN; 3], [1.; 3])), ViewError::NoLineOfSight);
    assert_eq!(error(free([9e4; 3], [1.; 3])), ViewError::TooFar { eye: [9e4; 3] });
}

#[test]
fn an_address_that_holds_something_else_is_refused() {
    let error = |from, to| load(&open(&data(), &DESCRIPTION.replace(from, to)), false).err().unwrap().to_string();
    assert!(error("master = 0x06000100", "master = 0x06000110").contains("`master 3, 0x06000110`: entry 8"));
    assert!(error("call = 0x07000000", "call = 0x07000008").contains("no display list starts at 0x07000008"));
    assert!(error("paths = [0x06000300]", "paths = [0x06000580]").contains("the path has no terminator"));
}

#[test]
fn a_list_that_calls_itself_does_not_hang_the_loader() {
    let mut data = data();
    data.geometry_lists[8..16].copy_from_slice(&commands(&[Command::Call { address: geometry_list(1) }]));
    let course = load(&open(&data, DESCRIPTION), false).unwrap();
    assert!(course.notes().sentences().concat().contains("the surface mesh is incomplete"), "{:?}", course.notes());
}

#[test]
fn a_course_can_be_shared_between_threads() {
    let course = std::sync::Arc::new(course(false));
    assert_eq!(std::thread::spawn(move || course.facts().sections).join().unwrap(), 3);
}
