//! What `--help` prints for each command.

use std::collections::{BTreeMap, BTreeSet};

use gfxlens_testkit::Failed;

use crate::common::{Sandbox, in_repository};
use crate::page::none_of;
use crate::script::Script;

const OPTIONS_PAGE: &str = "docs/command-line.md";

pub(crate) struct Help {
    /// Such as `script asm`; empty for the program itself.
    command: String,
    text: String,
}

impl Help {
    pub(crate) fn all() -> Vec<Self> {
        Self::with_subcommands(String::new())
    }

    fn with_subcommands(command: String) -> Vec<Self> {
        let help = Self { text: Sandbox::new().run(&format!("{command} -h"), 0).stdout, command };
        let names = help.section("Commands:").filter_map(|line| line.split_whitespace().next());
        let inner = names.filter(|&name| name != "help").map(|name| format!("{} {name}", help.command));
        let inner: Vec<_> = inner.flat_map(|command| Self::with_subcommands(command.trim().to_owned())).collect();
        std::iter::once(help).chain(inner).collect()
    }

    /// The lines from a heading to the next blank one.
    fn section(&self, heading: &str) -> impl Iterator<Item = &str> {
        let lines = self.text.lines().skip_while(move |line| !line.starts_with(heading)).skip(1);
        lines.take_while(|line| !line.is_empty())
    }

    pub(crate) fn examples(&self) -> Script {
        let text = self.section("Example").collect::<Vec<_>>().join("\n");
        Script::new(format!("{} --help", self.command).trim().to_owned(), &text, Vec::new())
    }

    /// The long name of each option, and how it is written in full: `-o, --output <PATH>`.
    fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        let forms = self.text.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let forms = forms.filter_map(|line| line.split("  ").next());
        forms.filter_map(|form| Some((form.split(' ').find(|word| word.starts_with("--"))?, form)))
    }
}

pub(crate) fn every_command_has_an_example() -> Result<(), Failed> {
    let helps = Help::all();
    assert!(helps.iter().any(|help| help.command == "script asm"), "the commands were not found");
    let has_one = |help: &Help| help.examples().lines().any(|it| it.starts_with(&format!("gfxlens {}", help.command)));
    none_of(helps.into_iter().filter(|help| !has_one(help)).map(|help| help.command))
}

/// An option that two commands have is written alike in both, and has a row that names the commands and one meaning.
pub(crate) fn the_table_has_every_shared_option() -> Result<(), Failed> {
    let (helps, page) = (Help::all(), std::fs::read_to_string(in_repository(OPTIONS_PAGE))?);
    let mut uses = BTreeMap::<_, (BTreeSet<&str>, BTreeSet<_>)>::new();
    for help in &helps {
        for (name, form) in help.options().filter(|&(name, _)| name != "--help") {
            let (commands, forms) = uses.entry(name).or_default();
            commands.insert(&help.command);
            // Some commands write only a file, and others a folder too.
            forms.insert(form.replace("<FILE>", "<PATH>"));
        }
    }
    let is_listed = |name, commands: &BTreeSet<&str>| {
        rows(&page).any(|(options, takers)| names(&page, options).contains(name) && names(&page, takers) == *commands)
    };
    let faults = uses.iter().filter(|(_, (commands, _))| commands.len() > 1).filter_map(|(name, (commands, forms))| {
        let differs = (forms.len() > 1).then(|| format!("{name} is written as {forms:?}"));
        differs
            .or_else(|| (!is_listed(name, commands)).then(|| format!("{OPTIONS_PAGE} should give {name} {commands:?}")))
    });
    none_of(faults)
}

/// The first and the last cell of each row.
fn rows(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows = page.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    rows.filter_map(|row| Some((row.split_once(" | ")?.0, row.rsplit_once(" | ")?.1)))
}

/// The quoted names in a cell, and those of the groups that it names.
fn names<'a>(page: &'a str, cell: &'a str) -> BTreeSet<&'a str> {
    let expand = |item: &'a str| match item.strip_prefix('`') {
        Some(name) => BTreeSet::from([name.trim_end_matches('`')]),
        None if item.chars().all(char::is_uppercase) => {
            rows(page).filter(|&(group, _)| group == item).flat_map(|(_, members)| names(page, members)).collect()
        }
        None => BTreeSet::new(),
    };
    cell.split(", ").flat_map(expand).collect()
}
