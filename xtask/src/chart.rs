//! The chart of the benchmark page, drawn from that page's own tables.

use std::{fmt::Write, fs};

use anyhow::{Context, Result, ensure};

use crate::process::root;

const PAGE: &str = "docs/benchmarks.md";
const CHART: &str = "docs/generated/benchmarks.svg";
/// Only tables with this head are drawn.
const HEAD: &str = "| Work | gpu-core | Peer | Its figure | Ratio | Target |";

const LINE: usize = 17;
/// Where the labels end, where a ratio of 1 lies, and how far a doubling takes it.
const LABELS: f64 = 400.0;
const EVEN: f64 = 500.0;
const OCTAVE: f64 = 44.0;

#[derive(Debug, PartialEq)]
enum Line<'a> {
    Title(&'a str),
    Bar { work: &'a str, peer: &'a str, speed: f64, is_missed: bool },
}

/// Replaces the checked-in chart.
pub fn write() -> Result<()> {
    Ok(fs::write(root().join(CHART), drawn()?)?)
}

/// Fails if the chart is not that of the page.
pub fn check() -> Result<()> {
    let is_current = fs::read_to_string(root().join(CHART))? == drawn()?;
    ensure!(is_current, "{PAGE} has changed; run `cargo xtask chart`");
    Ok(())
}

fn drawn() -> Result<String> {
    draw(&read(&fs::read_to_string(root().join(PAGE))?)?)
}

fn read(page: &str) -> Result<Vec<Line<'_>>> {
    let (mut lines, mut title, mut is_inside, mut last) = (Vec::new(), None, false, "");
    for text in page.lines() {
        title = text.strip_prefix("## ").or(title);
        is_inside = text == HEAD || (is_inside && text.starts_with('|'));
        if !is_inside || text == HEAD || text.starts_with("|--") {
            continue;
        }
        let cells = Vec::from_iter(text.split('|').map(str::trim));
        let [_, work, _, peer, _, ratio, target, _] = cells[..] else {
            anyhow::bail!("this row does not have six cells: {text}");
        };
        let speed = match ratio.split_once("× the ") {
            Some((number, "speed")) => number.parse().ok(),
            Some((number, "time")) => number.parse().ok().map(f64::recip),
            _ => None,
        };
        let speed =
            speed.with_context(|| format!("this row has no ratio of speed or time: {text}"))?;
        // A row with no work of its own is another peer for the one above.
        last = if work.is_empty() { last } else { work };
        lines.extend(title.take().map(Line::Title));
        lines.push(Line::Bar { work: last, peer, speed, is_missed: target.contains("missed") });
    }
    Ok(lines)
}

fn draw(lines: &[Line]) -> Result<String> {
    let plain = |text: &str| text.replace('`', "").replace('&', "&amp;").replace('<', "&lt;");
    let (top, bottom) = (44, 52 + lines.len() * LINE);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 {bottom}" font-family="sans-serif" font-size="12">
<rect width="1100" height="{bottom}" fill="#fff"/>
<text x="{EVEN}" y="16" text-anchor="middle">The speed of gpu-core as a multiple of its peer's. Red misses its target.</text>
"##
    );
    for speed in [0.25f64, 1.0, 4.0, 16.0, 64.0, 256.0] {
        let x = EVEN + speed.log2() * OCTAVE;
        writeln!(svg, r##"<path d="M{x} {top}V{bottom}" stroke="#ddd"/>"##)?;
        writeln!(svg, r#"<text x="{x}" y="38" text-anchor="middle">{speed}×</text>"#)?;
    }
    for (index, line) in lines.iter().enumerate() {
        let y = top + (index + 1) * LINE;
        match *line {
            Line::Title(title) => {
                writeln!(svg, r#"<text x="8" y="{y}" font-weight="bold">{}</text>"#, plain(title))?;
            }
            Line::Bar { work, peer, speed, is_missed } => {
                let (end, colour) =
                    (EVEN + speed.log2() * OCTAVE, if is_missed { "#c33" } else { "#369" });
                let (work, peer, note) = (plain(work), plain(peer), end.max(EVEN) + 6.0);
                let digits = usize::from(speed < 2.0) + usize::from(speed < 10.0);
                writeln!(svg, r#"<text x="{LABELS}" y="{y}" text-anchor="end">{work}</text>"#)?;
                writeln!(
                    svg,
                    r#"<path d="M{EVEN} {}H{end:.1}" stroke="{colour}" stroke-width="11"/>"#,
                    y - 4
                )?;
                writeln!(svg, r#"<text x="{note:.1}" y="{y}">{speed:.digits$}× {peer}</text>"#)?;
            }
        }
    }
    Ok(svg + "</svg>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_become_speeds_and_other_tables_are_left_out() -> Result<()> {
        let rows = "| A | 1 | B | 2 | 2× the speed | |\n| | 1 | C | 2 | 4× the time | **missed** |";
        let page = format!("## None\n| x | y |\n\n## Some\n{HEAD}\n|---|\n{rows}\n\n| x | y |");
        let bar = |peer, speed, is_missed| Line::Bar { work: "A", peer, speed, is_missed };
        assert_eq!(read(&page)?, [Line::Title("Some"), bar("B", 2.0, false), bar("C", 0.25, true)]);
        assert!(read(&page.replace("the time", "lower")).is_err());
        Ok(())
    }
}
