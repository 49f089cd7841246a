//! A checkout whose pictures pass, and whose built game would not draw them.

use gfxlens_golden::{Cause, Compare, Options, Outcome, Status, Suite};
use gfxlens_testkit::{MadeUpGame as Game, Trial, trials, write_number};

use crate::fixture::Project;

const TRIANGLE: &str = "gsSP1Triangle(0, 1, 2, 0),";

pub(crate) fn trials() -> Vec<Trial> {
    trials![a_moved_list_fails_until_its_number_is_corrected, an_edited_function_fails_a_suite_from_before]
}

fn suite_of(game: &Game) -> Project {
    let project = Project::new("");
    let views = format!("[{{ track = '{}', facing = 'all' }}]", Game::TRACK);
    project.write("gfxlens.toml", format!("input = '{}'\nviews = {views}", game.root().display()));
    assert!(project.update().is_success());
    project
}

fn diff(project: &Project, games: [&Game; 2]) -> Outcome {
    let [expected, actual] = games.map(|game| game.root().to_str().unwrap());
    project.diff(expected, actual, &[("track", Game::TRACK)])
}

fn a_moved_list_fails_until_its_number_is_corrected() {
    let (original, game) = (Game::new(), Game::new());
    let project = suite_of(&game);
    // Nothing draws this triangle, and the last list moves.
    game.replace(Game::LISTS, "spare_6[] = {", &format!("spare_6[] = {{ {TRIANGLE}"));
    let pixels = Suite::load(project.path("")).unwrap().comparing(Compare::Pixels);
    let pixels = pixels.plan(&["start-n".to_owned()]).unwrap().run(&gfxlens::Renderer::cpu(), Options::default());
    for outcome in [project.test(), pixels.unwrap(), diff(&project, [&original, &game]), project.update()] {
        let failed: Vec<_> = outcome.views.iter().filter(|view| view.status != Status::Passed).collect();
        let [view] = failed[..] else { panic!("{outcome}") };
        assert_eq!(
            (view.name.as_str(), view.status, outcome.is_success()),
            ("big_donut/the-build", Status::Broken, false)
        );
        for text in [outcome.to_string(), outcome.junit(), outcome.html()] {
            assert!(text.contains("render_courses.c:21: ") && text.contains("write 0x07001020 there"), "{text}");
        }
    }
    assert!(diff(&project, [&game, &original]).is_success());

    write_number(&game.path(Game::CODE), 21, "0x07001020");
    assert!(project.test().is_success() && diff(&project, [&original, &game]).is_success());
}

fn an_edited_function_fails_a_suite_from_before() {
    let (original, game) = (Game::new(), Game::new());
    let project = suite_of(&game);
    game.replace(Game::CODE, "    set_fog(990);", "// Haze.\r\nset_fog( 0x3DE );");
    assert!(project.test().is_success());

    game.replace(Game::CODE, "0x3DE", "900");
    for outcome in [project.test(), diff(&project, [&original, &game])] {
        let [finding] = &outcome.findings[..] else { panic!("{outcome}") };
        assert_eq!((finding.cause, &finding.views[..]), (Cause::Code, &["big_donut/the-rest".to_owned()][..]));
        assert!(!outcome.is_success() && outcome.to_string().contains("render_courses.c:4"), "{outcome}");
    }
    assert!(project.update().is_success() && project.test().is_success());
}
