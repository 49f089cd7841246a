//! Markdown tables, printed as they are measured.

use std::time::Duration;

const MOST_ROUNDS: usize = 5;
/// No further round starts after this long, since a slow job is steady enough without.
const ENOUGH: Duration = Duration::from_secs(1);

pub(super) fn header(caption: &str, cells: &[String]) {
    println!("\n{caption}\n");
    row(cells);
    println!("{}|", "|---".repeat(cells.len()));
}

pub(super) fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

/// Two or three digits, and a unit.
pub(super) fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        ms @ ..1.0 => format!("{ms:.2} ms"),
        ms @ ..10.0 => format!("{ms:.1} ms"),
        ms @ ..999.5 => format!("{ms:.0} ms"),
        ms => format!("{:.1} s", ms / 1e3),
    }
}

/// The quickest of a few rounds, each of which gives its time and whatever else it found.
pub(super) fn best_of<T>(mut round: impl FnMut() -> anyhow::Result<(Duration, T)>) -> anyhow::Result<(Duration, T)> {
    let mut best = round()?;
    let mut spent = best.0;
    for _ in 1..MOST_ROUNDS {
        if spent >= ENOUGH {
            break;
        }
        let next = round()?;
        spent += next.0;
        best = if next.0 < best.0 { next } else { best };
    }
    Ok(best)
}
