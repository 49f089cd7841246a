//! Cuts a kernel into stages, each of which runs over a group of vectors before the next one starts.
//!
//! One vector's way through a whole kernel is a long chain of dependent steps, too long for the processor to start on
//! the next vector meanwhile. A stage is short enough, and needs fewer registers. What a later stage reads waits in
//! a row of scratch cells.

use std::collections::{BTreeMap, HashMap};

use crate::code::{self, Name, Names, Role, Rust, Step, Variable};

#[derive(Default)]
struct Stage {
    steps: Vec<Step>,
    /// If there is one, only the vectors for which it holds go on.
    filter: Option<Rust>,
    /// What it must leave for later stages.
    results: Names,
    /// What it takes from earlier ones.
    inputs: Names,
}

/// A `next_stage` counts if every vector reaches it, or if it opens an `if` that nothing follows.
fn cut(mut steps: Vec<Step>, stages: &mut Vec<Stage>) {
    let filtered = steps.pop_if(|step| match step {
        Step::If { accept, reject, .. } => reject.is_empty() && matches!(accept[..], [Step::NextStage, ..]),
        _ => false,
    });
    let parts = steps.split(|step| matches!(step, Step::NextStage)).filter(|steps| !steps.is_empty());
    stages.extend(parts.map(|steps| Stage { steps: steps.to_vec(), ..Stage::default() }));
    if let Some(Step::If { condition, accept, .. }) = filtered {
        match stages.last_mut().filter(|stage| stage.filter.is_none()) {
            Some(stage) => stage.filter = Some(condition),
            None => stages.push(Stage { filter: Some(condition), ..Stage::default() }),
        }
        cut(accept, stages);
    }
}

/// Works out from the last stage back what each needs, and gives it its own copy of what is repeatable.
fn connect(stages: &mut [Stage], variables: &[Variable]) {
    let all_steps = stages.iter().flat_map(|stage| &stage.steps);
    let repeatable: HashMap<Name, Rust> = all_steps
        .filter_map(|step| match step {
            Step::Set(name, value) if variables[name.0].role == Role::Repeatable => Some((*name, value.clone())),
            _ => None,
        })
        .collect();
    let mut live = Names::new();
    for stage in stages.iter_mut().rev() {
        stage.results = live.clone();
        live.extend(stage.filter.iter().flat_map(|filter| &filter.reads));
        code::prune(&mut stage.steps, &mut live);
        while let Some(name) = live.iter().rev().copied().find(|name| repeatable.contains_key(name)) {
            live.remove(&name);
            live.extend(&repeatable[&name].reads);
            stage.steps.insert(0, Step::Set(name, repeatable[&name].clone()));
        }
        stage.inputs = live.clone();
    }
}

/// Rust that runs the steps for each `invocation_y` below `count`.
pub(crate) fn write(mut steps: Vec<Step>, variables: &[Variable]) -> String {
    code::prune(&mut steps, &mut Names::new());
    let mut stages = Vec::new();
    cut(steps.clone(), &mut stages);
    connect(&mut stages, variables);
    stages.retain(|stage| !stage.steps.is_empty() || stage.filter.is_some());
    if stages.len() < 2 {
        return format!("for invocation_y in 0..count as i32 {{\n{}}}\n", code::print(&steps, variables));
    }
    let mut cells = Cells::default();
    let loops: String = stages.into_iter().map(|stage| write_stage(stage, &mut cells, variables)).collect();
    format!(
        "let rows = scratch.rows::<lanes::Vector, {}>();
for first in (0..count).step_by(gfxlens_simd::GROUP) {{
let mut group = gfxlens_simd::Group::of(count - first);
{loops}}}\n",
        cells.count
    )
}

/// Where in a row each waiting value is.
#[derive(Default)]
struct Cells {
    held: BTreeMap<Name, usize>,
    count: usize,
}

impl Cells {
    fn place(&mut self, name: Name) -> usize {
        let free = (0..).find(|cell| !self.held.values().any(|held| held == cell)).unwrap_or_default();
        let cell = *self.held.entry(name).or_insert(free);
        self.count = self.count.max(cell + 1);
        cell
    }
}

fn write_stage(
    Stage { steps, filter, results, mut inputs }: Stage,
    cells: &mut Cells,
    variables: &[Variable],
) -> String {
    let changed = code::set_by(&steps);
    // Each input is loaded just before its first use, so that it takes no register until then.
    let mut loads_for = |names: Names| -> Vec<Step> {
        let load = |name: Name| {
            let text = format!("gfxlens_simd::kept::<{}, _>(&row[{}])", variables[name.0].rust_type, cells.held[&name]);
            Step::Set(name, Rust { text, reads: Vec::new() })
        };
        names.into_iter().filter(|name| inputs.remove(name)).map(load).collect()
    };
    let mut body = Vec::new();
    for step in steps {
        let alone = std::slice::from_ref(&step);
        body.extend(loads_for(&code::read_by(alone) | &code::set_by(alone)));
        body.push(step);
    }
    body.extend(loads_for(filter.iter().flat_map(|filter| filter.reads.clone()).collect()));

    let mut rust = code::print(&body, variables);
    cells.held.retain(|name, _| results.contains(name));
    for &name in results.intersection(&changed) {
        rust += &format!("gfxlens_simd::keep(&mut row[{}], {name});\n", cells.place(name));
    }
    let (goes_on, shorten) = match filter {
        Some(filter) => (format!("group.keep_if(member, {});\n", filter.text), "group.drop_the_rest();\n"),
        None => (String::new(), ""),
    };
    format!(
        "for index in 0..group.len() {{
let member = group.member(index);
let (row, invocation_y) = (&mut rows[member], (first + member) as i32);
{rust}{goes_on}}}
{shorten}"
    )
}
