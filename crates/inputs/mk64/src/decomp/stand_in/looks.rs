//! Which pattern and colours a texture gets.
//!
//! The table is model-labelled: a language model chose each look from the texture's name and from where the tracks use
//! it, without the original pictures. A look suggests the material; it does not reproduce the texture.

use super::patterns::{self as p, Pattern};
use super::shapes as s;
use super::survey::Usage;

/// A pattern, and the two colours that it is drawn in, as `0xRRGGBB`.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) pattern: Pattern,
    pub(super) colors: [u32; 2],
}

const fn look(pattern: Pattern, first: u32, second: u32) -> Look {
    Look { pattern, colors: [first, second] }
}

const GRASS: Look = look(p::mottled, 0x48982C, 0x68B83C);
const ASPHALT: Look = look(p::mottled, 0x585858, 0x686868);
const DIRT: Look = look(p::mottled, 0x98683C, 0xB88850);
const SAND: Look = look(p::mottled, 0xD8C088, 0xF0DCA8);
const SNOW: Look = look(p::mottled, 0xD8E0E8, 0xF0F8FF);
const ICE: Look = look(p::mottled, 0xB0D4F0, 0xDCF0FC);
const ROCK: Look = look(p::strata, 0x786450, 0xB09878);
const PAVING: Look = look(p::tiles, 0x605C58, 0xB0A8A0);
const WOOD: Look = look(p::planks, 0x48301C, 0xB88850);
const WATER: Look = look(p::ripples, 0x2870C8, 0x70B8F0);
const CONCRETE: Look = look(p::mottled, 0xB0B0B0, 0xC8C8C8);
const METAL: Look = look(p::mottled, 0x9098A0, 0xB0B8C0);
const BOOST: Look = look(p::chevrons, 0xE84020, 0xF8D830);
const RAILING: Look = look(s::railing, 0x9098A0, 0xF0F0F0);
const FINISH: Look = look(p::finish_line, 0x202020, 0xF0F0F0);
const SKYLINE: Look = look(p::lights, 0x101028, 0xE8D890);
const LEAVES: [u32; 2] = [0x103818, 0x60B840];

const fn leafy(pattern: Pattern) -> Look {
    Look { pattern, colors: LEAVES }
}

/// Words, and the look of a texture whose name has one of them. The first match counts. Most words are the ROM offsets
/// that the decompilation uses for textures that it has not named.
#[rustfmt::skip]
const LOOKS: &[(&str, Look)] = &[
    // Clouds and props.
    ("Exhaust0 Exhaust1 Exhaust2", look(s::clouds::<3>, 0, 0xFFFFFF)),
    ("Exhaust3 Exhaust4 Exhaust5", look(s::clouds::<4>, 0, 0xFFFFFF)),
    ("RoadNeon", look(s::star, 0xF8C020, 0xF84838)),
    ("ThwompFace", look(p::spots, 0x80A8F8, 0x182868)),
    ("ThwompSide", look(p::mottled, 0x5070C0, 0x80A8F8)),
    ("ChompTongue", look(p::plain, 0xC02838, 0)),
    ("ChompEye PenguinEye", look(p::spots, 0xF8F8F8, 0x101010)),
    ("RoadSphere", look(s::half_disc, 0x283048, 0x8890A8)),
    ("MapGold PenguinBeak", look(p::mottled, 0xE8A820, 0xF8D860)),
    ("TurnpikeBus", look(p::bars, 0xE8B820, 0xC89818)),
    ("TurnpikeCar", look(p::bars, 0xC83028, 0xA82820)),
    ("TruckTyre LocomotiveBogie", look(p::spots, 0x202020, 0x888888)),
    ("TurnpikeTruck TurnpikeTanker", look(p::bars, 0xD8DCE0, 0xA8B0C0)),
    ("Locomotive", look(p::bars, 0x384840, 0x506058)),
    ("CarriageDoor CarriageLower CarriageWindow", look(p::bars, 0x984828, 0xB86038)),
    ("BoatWindow", look(p::windows, 0xF0F0E8, 0x385878)),
    // On several tracks.
    ("64BB60", look(s::mesh, 0x889098, 0xC8D0D8)),
    ("6684F8", look(s::truss, 0x9098A0, 0xE0E4E8)),
    ("64619C", look(p::tiles, 0x8890A0, 0xE0E4E8)),
    ("670AC8", look(p::crowd, 0x585868, 0x9898A8)),
    ("643B3C", look(s::trunk, 0x503820, 0x987040)),
    ("64FBF4", look(s::railing, 0x907858, 0xE8E0D0)),
    ("66CA98 68D940", WOOD),
    ("66EBF0", look(p::boards, 0x786040, 0xD8C090)),
    ("66D698", look(p::boards, 0x584028, 0xA88058)),
    ("66A3DC", look(p::strata, 0x887860, 0xC0B090)),
    ("653DB0 652B54 65315C", look(p::strata, 0x6C4424, 0x9C6C40)),
    ("66ABA4", look(p::mottled, 0xD82800, 0xF8A018)),
    ("648508", BOOST),
    ("6747C4", look(p::bricks, 0x989090, 0xE8E4E0)),
    ("67490C", look(p::bricks, 0x686460, 0xA8A49C)),
    ("645134 6442D4", CONCRETE),
    ("671A88 6774D8 SignBackside", look(p::plain, 0xA0A8B0, 0)),
    ("668228", look(s::railing, 0xA0A8B0, 0xF0F0F0)),
    ("678118", look(p::strata, 0xB8D8F8, 0xE8F4FF)),
    ("68272C 682928 682B24 682D20 682F1C 683118", look(p::mottled, 0x283858, 0x304060)),
    // Mario Raceway.
    ("663F90 6640B4", look(p::mottled, 0xE8D8B0, 0xF8ECD0)),
    ("6642A4", look(p::spots, 0xE02820, 0xF8F8F0)),
    ("674354", look(p::mottled, 0x20A030, 0x30B840)),
    ("66C8F4", ASPHALT),
    ("67B9B0 67BBD8 66DB60", SAND),
    // Choco Mountain.
    ("64647C", look(p::ruts, 0xA87448, 0xC89468)),
    ("647F4C 6473E4 647994 66CD64 679258 662924 SandFinish", FINISH),
    ("67B864 675434 67FE0C 68E2D0 66D024", WATER),
    ("679C04 67DC20", look(p::strata, 0x705038, 0xA08060)),
    // Bowser's Castle.
    ("67EFEC", look(s::slats, 0x48301C, 0xB88850)),
    ("66ED38", look(s::pickets, 0x303038, 0x787880)),
    ("64313C 67A370", look(p::tiles, 0x585050, 0xB0A49C)),
    ("68D834", look(p::bricks, 0x585458, 0xA8A4A8)),
    ("6528DC 651F40 6522E0 674B28 673FF8 673990 679D34", look(p::bricks, 0x686060, 0xD0C8C0)),
    ("67ADF0 676D7C 676C6C 676EA8", look(p::tiles, 0x686060, 0xB8B0A8)),
    ("67A91C", FINISH),
    ("6733CC 673118", look(p::mottled, 0xF88018, 0xF8E050)),
    // Banshee Boardwalk.
    ("BoardwalkAA78", look(p::ripples, 0x184070, 0x5088B8)),
    ("685AC0", look(s::painted_arrow, 0xFFFFFF, 0xFFFFFF)),
    ("676FB0 66E608 64BCCC 66262C", look(p::boards, 0x484038, 0xB8A080)),
    ("651B20 67B388", look(p::bricks, 0x585860, 0xB0B0B8)),
    ("6447C4", METAL),
    ("668728", look(p::mottled, 0xF8D860, 0xF8F0B0)),
    // Yoshi Valley.
    ("6775EC", look(s::railing, 0xA08860, 0xF8F0E0)),
    ("65E2EC FenceRope", look(s::strands, 0x684828, 0xD8B878)),
    ("64CC20", look(p::strata, 0x98683C, 0xD8A868)),
    ("685108 6846DC 68DEC0", look(p::mottled, 0xC09858, 0xD8B474)),
    // Frappe Snowland and Sherbet Land.
    ("677F04 67893C", SNOW),
    ("67973C", look(p::ruts, 0xB8C8E0, 0xD0E0F8)),
    ("651984", ICE),
    ("678CC8 651428 67842C", look(p::strata, 0x88B8E8, 0xE0F0FC)),
    // Koopa Troopa Beach.
    ("643430 Waves0", look(p::spray, 0xFFFFFF, 0xFFFFFF)),
    ("660D8C", look(p::ripples, 0x30A0E8, 0x68C8F8)),
    ("6609D0", look(p::mottled, 0x70D0F8, 0xB8ECF8)),
    ("67BEE8", SAND),
    ("66DD38", look(p::mottled, 0xD8C090, 0xE8D4A8)),
    ("WheelSteamEngineReal", look(s::truss, 0x906848, 0xE0C8A0)),
    ("WheelSteamEngine", look(p::mottled, 0xA8D8D0, 0xC0F0E8)),
    ("669570", look(p::strata, 0x788050, 0xB0A880)),
    // Royal Raceway.
    ("64F9E8", look(s::pickets, 0xC8C8D0, 0xF8F8F8)),
    ("667BAC", look(p::windows, 0xD8D0C0, 0x405880)),
    ("Stainglass", look(p::tiles, 0x383050, 0xF8A0C8)),
    ("6663A4 664408 6661AC CastleBridge", look(p::bricks, 0x908878, 0xE0D8C8)),
    ("665C0C RoofTile", look(p::bricks, 0x882820, 0xE05840)),
    ("6449D4", ROCK),
    ("6646B8", look(p::mottled, 0x509030, 0x78B048)),
    ("CrownJewelBlue", look(p::spots, 0xF8E8A0, 0x3060F0)),
    ("CrownJewelPink", look(p::spots, 0xF8E8A0, 0xF050A0)),
    ("Crown MapGold", look(p::mottled, 0xE0C060, 0xF8F0B0)),
    ("CastleBricks", look(p::bricks, 0xB0A898, 0xF8F0E0)),
    ("BricksRed", look(p::bricks, 0xC0B0A0, 0xB04830)),
    // Luigi Raceway.
    ("653608", ROCK),
    ("673C68 6735DC", look(p::tiles, 0x888078, 0xD0C8B8)),
    ("66C7A8", METAL),
    ("65100C 65112C", look(p::tiles, 0x9098A0, 0xD8DCE0)),
    // Moo Moo Farm.
    ("64440C", look(p::bricks, 0x988870, 0xD8C8A8)),
    ("64AF50", look(p::mottled, 0xC08850, 0xD8A068)),
    ("64ACAC", look(p::windows, 0xF0E8D8, 0x405880)),
    ("64B54C 64B3F8", FINISH),
    ("64B090 FarmDirt", DIRT),
    ("6446AC 674D58 675064 675220", look(p::bricks, 0x887860, 0xD0C0A0)),
    ("68CDA0", look(p::planks, 0x702018, 0xC84830)),
    ("683314", look(p::boards, 0xA89880, 0xF0E8D8)),
    // Toad's Turnpike.
    ("6607C0 6608C8", METAL),
    ("65127C", look(p::tiles, 0x888890, 0xD0D0D0)),
    // Kalimari Desert.
    ("668920 67E010", look(p::mottled, 0xD8A058, 0xE8B870)),
    ("67D304", look(p::strata, 0xA85830, 0xE09858)),
    ("67EEAC", ROCK),
    ("67291C", look(p::mottled, 0x988068, 0xB8A080)),
    ("646CA8", look(p::ruts, 0xB07840, 0xCC9454)),
    ("Railroad", look(p::railway, 0x988068, 0xB8A080)),
    ("BarbedWire", look(s::strands, 0x684828, 0x888888)),
    // Rainbow Road.
    ("TextureRainbowRoad", METAL),
    ("Rainbow 662A34", look(p::rainbow, 0, 0)),
    ("StarOutline", look(s::star, 0xF8F8F8, 0xFFFFFF)),
    ("67A1B8", look(s::star, 0xF8C020, 0xF8F080)),
    // Wario Stadium.
    ("66AEB8", look(p::glow, 0xFFFFFF, 0xFFFFFF)),
    ("668358", look(p::windows, 0x606068, 0xF8F8E0)),
    ("67F450 643A34", look(p::tiles, 0x585868, 0xA8A8B8)),
    ("67E428", look(p::ruts, 0xD89858, 0xF8B878)),
    ("64C11C", look(p::bars, 0xE03020, 0xF0F0F0)),
    ("64C7B4", DIRT),
    ("677A40", look(p::windows, 0x383848, 0xF8F8D0)),
    ("67F15C", look(p::arrow, 0xF8D830, 0xE03020)),
    // The arenas.
    ("642978 64286C 64275C Cobblestone", look(p::tiles, 0xA8A8A8, 0xF8F8F8)),
    ("GrayCheckerboard", look(p::checks, 0xA0A0A0, 0xD0D0D0)),
    ("64B8D8", look(s::mesh, 0x889098, 0xC8D0D8)),
    ("645660 6457D8 6462C0", look(p::tiles, 0x686870, 0xB8B8C0)),
    ("67B75C 668608", look(p::chevrons, 0x303030, 0xF0D030)),
    ("NumberYellowBlue", look(p::spots, 0x2848B0, 0xF8D830)),
    ("6835F0", look(p::windows, 0x404458, 0xF0E0A0)),
    ("6864E8 686CF0 6875A8 687EE8 68876C 689230 689C00 68A484 68AC5C 68B6A4 68BE6C 68C310", SKYLINE),
    ("64BA50", RAILING),
    // D.K.'s Jungle Parkway.
    ("658370 65912C 659EE8 65ADE0 65BB3C 65C8DC 65D5D4 6575C8 656AF4", look(s::thicket, 0x0C3010, 0x48982C)),
    ("65E59C 65EAEC", look(s::railing, 0x684828, 0xC8A060)),
    ("654460", look(p::strata, 0x786848, 0xB8A878)),
    ("65FB18", look(p::ripples, 0x388878, 0x68B8A8)),
    ("65EE38", look(p::mottled, 0x486828, 0x789040)),
    ("655998", look(p::mottled, 0x68A048, 0x90C868)),
    ("654F74", look(p::ruts, 0xA87840, 0xD0A060)),
    ("655F38 683844", WOOD),
    // Plants, animals and other actors.
    ("Trees4 Trees5 Tree3Top", leafy(s::tree)),
    ("SnowlandTree", look(s::fir, 0x184838, 0xF0F8FF)),
    ("PalmTreeTop Tree1Top", leafy(s::fronds)),
    ("Frond", look(s::leaf, 0x287820, 0x60B840)),
    ("Shrub Tree2Top", leafy(s::bush)),
    ("PalmTrunk Bark", look(p::planks, 0x604020, 0xB08850)),
    ("Trunk", look(s::trunk, 0x503820, 0x987040)),
    ("Tree", leafy(s::poplar)),
    ("Cactus", look(s::cactus, 0x284828, 0x88B060)),
    ("Cow", look(s::cow, 0x101010, 0xFFFFFF)),
    ("Piranha", look(s::flower, 0xE04030, 0xFFFFFF)),
    ("Egg", look(p::spots, 0xF8F8F0, 0x48B838)),
    ("MountainRock MountainWall", look(p::mottled, 0x6C4424, 0x9C6C40)),
    ("CrossingSignal", look(p::chevrons, 0x202020, 0xF0D030)),
    // Signs.
    ("WoodRedArrow", look(p::arrow, 0xC8A068, 0xD82818)),
    ("GreenArrow", look(p::arrow, 0x283028, 0x48E048)),
    ("PinkArrow", look(p::arrow, 0xF8F0E0, 0xF04890)),
    ("Welcome WoodenBack FarmSign", look(p::sign, 0xC8A068, 0x583820)),
    ("FallingRocks MergingLanes ToadYellow", look(p::sign, 0xF8D830, 0x303030)),
    ("Wario", look(p::sign, 0x7030A0, 0xF8D830)),
    ("Luigi SignYoshi ToadGreen", look(p::sign, 0x209838, 0xF8F8F0)),
    ("Mario NintendoRed ToadRed", look(p::sign, 0xD82820, 0xF8F8F0)),
    ("ShellShot", look(p::sign, 0xF8D830, 0xD82820)),
    ("SignBowser", look(p::sign, 0x782018, 0xE8B040)),
    ("Sign", look(p::sign, 0x2858C0, 0xF8F8F0)),
    // Words that any name may have.
    ("YellowPink", look(p::checks, 0xF8D840, 0xF078A0)),
    ("CheckerboardPink", look(p::checks, 0xF8F0F0, 0xF078A0)),
    ("YellowBlue", look(p::checks, 0xF8D840, 0x3868D8)),
    ("BlueGreen", look(p::checks, 0x3868D8, 0x40B858)),
    ("BlueGray", look(p::checks, 0x3868D8, 0xC8C8D0)),
    ("Checker Finish", FINISH),
    ("Flag", look(s::bunting, 0xE03020, 0xF86848)),
    ("Slats", look(s::slats, 0x48301C, 0xC09858)),
    ("FencePost", look(s::pickets, 0x684828, 0xB88850)),
    ("Fence Railing", RAILING),
    ("Road3 Road4 Road5", look(p::highway, 0x686868, 0x787878)),
    ("Road", look(p::road, 0x585858, 0x686868)),
    ("Grass1 Grass3 Grass5 Grass7", look(p::mottled, 0x408C28, 0x5CAC38)),
    ("Grass", GRASS),
    ("Waves", look(p::ripples, 0x70C0F0, 0xE0F8FF)),
    ("Water", WATER),
    ("Wood Plank", WOOD),
    ("Brick", look(p::bricks, 0x888078, 0xC8C0B0)),
    ("Dirt Mud", DIRT),
    ("Sand", SAND),
    ("Snow", SNOW),
    ("Ice", ICE),
    ("Rock Cliff", ROCK),
    ("Stripe", look(p::stripes, 0xE03020, 0xF0F0F0)),
];

impl Look {
    pub(super) fn named(name: &str) -> Option<Self> {
        LOOKS.iter().find(|(words, _)| words.split(' ').any(|word| name.contains(word))).map(|&(_, look)| look)
    }

    /// The look of a texture whose name says nothing. The numbers are the surface types of the game's physics.
    pub(super) fn for_usage(usage: &Usage) -> Self {
        match usage.surface {
            _ if usage.is_cut_out() && usage.is_floor() => look(s::slats, 0x48301C, 0xC09858),
            _ if usage.is_cut_out() => RAILING,
            Some(1) => ASPHALT,
            Some(2 | 13) => DIRT,
            Some(3 | 7 | 10) => SAND,
            Some(4) => PAVING,
            Some(5 | 11) => SNOW,
            Some(6 | 16 | 17) => WOOD,
            Some(8) => GRASS,
            Some(9) => ICE,
            Some(12 | 15) => ROCK,
            Some(14) => look(p::railway, 0x988068, 0xB8A080),
            Some(252 | 254) => BOOST,
            _ if usage.is_floor() => PAVING,
            _ => CONCRETE,
        }
    }
}
