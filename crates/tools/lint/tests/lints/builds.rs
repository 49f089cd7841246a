//! Findings about a checkout's build, and advice that must not break it.

use gfxlens::Input;
use gfxlens_lint::{Finding, Lint, Linter, Severity};
use gfxlens_testkit::{MadeUpGame as Game, Trial, trials};

const END: &str = "gsSPEndDisplayList(), ";

pub(crate) fn trials() -> Vec<Trial> {
    trials![
        a_moved_list_is_an_error_at_its_number,
        a_dropped_command_is_the_one_finding,
        the_advice_on_a_redundant_load_keeps_the_packer_and_the_numbers_right,
        a_load_is_needed_after_what_the_game_may_draw_otherwise,
        advice_to_add_a_command_leads_out_of_segment_7,
    ]
}

/// The made-up code is none that gfxlens knows.
fn findings(game: &Game) -> Vec<Finding> {
    let course = Input::open(game.root()).unwrap().course(Game::TRACK).unwrap();
    let mut findings = Linter::new(Vec::new()).level(&course).unwrap();
    assert!(findings.iter().any(|finding| finding.lint == Lint::ChangedCode));
    findings.retain(|finding| finding.lint != Lint::ChangedCode);
    findings
}

fn errors(game: &Game) -> Vec<Finding> {
    findings(game).into_iter().filter(|finding| finding.severity == Severity::Error).collect()
}

fn a_moved_list_is_an_error_at_its_number() {
    let game = Game::new();
    assert_eq!(errors(&game), []);
    game.insert("DE8", "gsSPSetGeometryMode(G_CULL_BACK),");
    let [error] = &errors(&game)[..] else { panic!("one list has moved") };
    let expected = format!(
        "error[moved-list]: course_generate_collision_mesh names d_course_big_donut_packed_dl_1018 by the address \
         0x07001018, but it is at 0x07001020; write 0x07001020 there\n  in course_generate_collision_mesh ({}:21)\n    \
         | add_floor(0x07001018, 6);\n  in Big Donut",
        game.path(Game::CODE).display()
    );
    assert_eq!(error.to_string(), expected);
}

fn a_dropped_command_is_the_one_finding() {
    let game = Game::new();
    game.replace(Game::LISTS, "G_CC_MODULATEIA, G_CC_MODULATEIA", "G_CC_DECALRGBA, G_CC_DECALRGBA");
    let [finding] = &findings(&game)[..] else { panic!("{:#?}", findings(&game)) };
    assert_eq!((finding.lint, finding.line.as_ref().unwrap().source.line), (Lint::Unpackable, 2));
}

/// The five commands with which every list loads the road, one to a line.
fn load(game: &Game) -> String {
    let lines: Vec<_> = game.text(Game::LISTS).lines().skip(5).take(5).map(str::to_owned).collect();
    assert!(lines[0].contains("gsDPSetTextureImage") && lines[4].contains("gsDPLoadBlock"));
    lines.join("\n")
}

/// Adds commands after the first triangles of list 450, and takes as many from the spare ones, so no later list moves.
fn insert_in_place(game: &Game, commands: &str) {
    let vertices = "    gsSPVertex(0x04000140";
    game.replace(Game::LISTS, vertices, &format!("{commands}\n{vertices}"));
    let spare = "spare_2[] = { ";
    game.replace(Game::LISTS, &format!("{spare}{}", END.repeat(commands.lines().count())), spare);
}

fn the_advice_on_a_redundant_load_keeps_the_packer_and_the_numbers_right() {
    let game = Game::new();
    insert_in_place(&game, &load(&game));
    let [waste] = &findings(&game)[..] else { panic!("{:#?}", findings(&game)) };
    assert_eq!(waste.lint, Lint::RedundantLoad);
    assert!(waste.message.contains("all five commands from gsDPSetTextureImage on"), "{waste}");
    assert!(waste.message.ends_with("add five gsSPEndDisplayList() at this list's end"), "{waste}");

    let text = game.text(Game::LISTS);
    let last = waste.command.as_ref().unwrap().calls[0].source.as_ref().unwrap().line as usize;
    let without = |count: usize, padding: usize| {
        let lines: Vec<_> = text.lines().collect();
        let rest = lines[last..].join("\n").replacen("};", &(END.repeat(padding) + "};"), 1);
        game.write(Game::LISTS, &(lines[..last - count].join("\n") + &rest));
        findings(&game).first().map(|finding| finding.lint)
    };
    assert_eq!(without(5, 5), None);
    assert_eq!(without(5, 0), Some(Lint::MovedList));
    assert_eq!(without(1, 1), Some(Lint::Unpackable));
}

fn a_load_is_needed_after_what_the_game_may_draw_otherwise() {
    // Each list that the code calls loads what the one before has left.
    let game = Game::new();
    assert_eq!(findings(&game), []);
    // This list is empty, as are those that the game has taken out for the class.
    game.replace(Game::LISTS, "Gfx d_course", "extern Gfx spare_0[]; Gfx d_course");
    insert_in_place(&game, &format!("gsSPDisplayList(spare_0),\n{}", load(&game)));
    assert_eq!(findings(&game), []);
}

fn advice_to_add_a_command_leads_out_of_segment_7() {
    let game = Game::new();
    insert_in_place(&game, "gsSPClearGeometryMode(G_CULL_BACK),");
    let [leak] = &findings(&game)[..] else { panic!("{:#?}", findings(&game)) };
    assert!(leak.lint == Lint::StateLeak && leak.message.ends_with("a copy of the list in course_data.c"), "{leak}");
}
