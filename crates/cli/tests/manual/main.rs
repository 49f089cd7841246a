//! The README, the pages in `docs` and `--help` tell the truth: their commands run, and their links lead somewhere.

#[path = "../common/mod.rs"]
mod common;
mod help;
mod page;
mod script;

use std::process::ExitCode;

use gfxlens_testkit::Trial;

use self::help::Help;
use self::page::Page;

fn main() -> ExitCode {
    let (pages, helps) = (Page::all(), Help::all());
    let scripts = pages.iter().flat_map(Page::scripts).chain(helps.iter().map(Help::examples));
    let mut trials: Vec<Trial> = scripts.flat_map(script::Script::trials).collect();
    trials.extend([
        Trial::test("links_lead_somewhere", page::links_lead_somewhere),
        Trial::test("the_readme_lists_every_page", page::the_readme_lists_every_page),
        Trial::test("commands_run_or_are_marked", page::commands_run_or_are_marked),
        Trial::test("every_command_has_an_example", help::every_command_has_an_example),
        Trial::test("the_table_has_every_shared_option", help::the_table_has_every_shared_option),
    ]);
    gfxlens_testkit::run(trials)
}
