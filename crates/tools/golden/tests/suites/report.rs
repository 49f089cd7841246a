//! The page, in a browser, and the XML.

use gfxlens::{Direction, Input, RenderOptions, Renderer, RgbaImage, View, encode_png};
use gfxlens_golden::{Error, Options, Outcome, Status, Watch};
use gfxlens_testkit::{ARENA_TRACK, Browser, Failed, Trial, browser};
use serde_json::{Value, json};

use crate::fixture::{COURSE, MANIFEST, Project, edited};

const VIEWS: &str = r#"{ track = 15, facing = "n", name = "<script>document.title='hit'</script>\"&" },
    { track = 15, facing = "e", name = "../../x" },
    { track = 15, facing = "n", name = "hashed", store = "hashes" },
    { track = 15, facing = "s", name = "fine" },"#;
/// The path reaches the page through the findings' source lines.
const EDITED_COURSE: &str = if cfg!(windows) { "&lt" } else { "<img src=x>" };
const PAGE: &str = "out/report/index.html";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = gfxlens_testkit::trials![names_stay_inside_their_folders, only_an_earlier_report_is_replaced];
    trials.push(browser().trial("report::the_page_works_from_disk", the_page_works_from_disk));
    trials.push(browser().trial("report::unseen_changes_have_close_ups", unseen_changes_have_close_ups));
    trials
}

fn report(project: &Project) -> Result<Outcome, Error> {
    let folder = project.path("out/report");
    project.run("", &[], Options { watch: Watch { report: Some(&folder), ..Watch::default() }, ..Options::default() })
}

fn failed() -> (Project, Outcome) {
    let project = Project::accepted(VIEWS);
    // C allows no such symbol, but a manifest may have one.
    project.write(MANIFEST, project.text(MANIFEST).replace(" north ", " <script>../north "));
    project.write_course(EDITED_COURSE, &edited(&[("gsSPDisplayList(north),", ""), ("250, 250)", "250, 50)")]));
    project.write("gfxlens.toml", project.text("gfxlens.toml").replace("\"course\"", &format!("'{EDITED_COURSE}'")));
    let outcome = report(&project).unwrap();
    (project, outcome)
}

fn the_page_works_from_disk(browser: Browser) -> Result<(), Failed> {
    let (project, outcome) = failed();
    let bounds = outcome.views[0].difference.unwrap().bounds;
    // The middle of the wall that is gone.
    let (x, y) = ((bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2);
    let color = |course: &str| -> Result<String, Failed> {
        let track = Input::open(project.path(course))?.game()?.course(Some(ARENA_TRACK), false)?;
        let scene = track.scene(&View::default().facing(Direction::North))?;
        let [red, green, blue, _] = Renderer::cpu().render(&scene, RenderOptions::default())?.image[(x, y)].0;
        Ok(format!("#{red:02x}{green:02x}{blue:02x}"))
    };
    let pixel = json!({ "x": x, "y": y, "expected": color("course")?, "actual": color(EDITED_COURSE)? });
    let expected = json!({ "xml": outcome.junit(), "bounds": bounds, "pixel": pixel });
    browser.check("tests/suites/report.js", &project.path(PAGE), expected)
}

/// A whole game's views, all unseen. Of the last ten, five have the second cause and five have none.
fn unseen_changes_have_close_ups(browser: Browser) -> Result<(), Failed> {
    let (project, mut outcome) = failed();
    let passed = outcome.views.pop().unwrap();
    outcome.views.clear();
    for index in 0..1500 {
        let mut view = passed.clone();
        view.name = format!("<b>track{}/{:02}", index / 100, index % 100);
        view.status = Status::Unseen;
        view.findings = match index {
            0..1490 => vec![0],
            1490..1495 => vec![1],
            _ => Vec::new(),
        };
        outcome.views.push(view);
    }
    for (index, finding) in outcome.findings.iter_mut().enumerate() {
        let path = format!("gfxlens-pictures/{index}-close-up.png");
        project.write(&format!("out/report/{path}"), encode_png(&RgbaImage::new(640, 480)));
        finding.close_up = Some(path);
    }
    project.write(PAGE, outcome.html());
    browser.check("tests/suites/report_unseen.js", &project.path(PAGE), Value::Null)
}

fn names_stay_inside_their_folders() {
    let (project, _) = failed();
    let inside = ["./goldens/", "./out/report/", "./gfxlens.toml"];
    let is_inside = |name: &str| name.contains("/courses/") || inside.iter().any(|start| name.starts_with(start));
    assert!(project.files(".").iter().all(|(name, _)| is_inside(name)));
    assert!(project.path("goldens/%2e%2e/%2e%2e/x.png").is_file());
    assert_eq!(project.files("out/report").len(), 1 + 3 + 3 + 1 + 2);
}

fn only_an_earlier_report_is_replaced() {
    let (project, _) = failed();
    project.write("out/report/gfxlens-pictures/mine.png", "");
    project.write_course("course", COURSE);
    project.write_suite(VIEWS);
    assert!(report(&project).unwrap().is_success());
    assert_eq!(project.files("out/report").len(), 2);

    project.write(PAGE, "someone's page");
    assert!(matches!(report(&project), Err(Error::ForeignReport(_))));
    assert_eq!(project.text(PAGE), "someone's page");
}
