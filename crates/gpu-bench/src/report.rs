//! The rows of the Markdown table, and their comparison with the targets.

use std::fmt::Display;

use crate::measure::Timing;

/// One figure, and optionally how it compares.
#[derive(Default)]
pub struct Row {
    contender: String,
    median: String,
    spread: String,
    seconds: f64,
    ratio: String,
    /// The target in words, and whether it is met.
    target: Option<(String, bool)>,
}

impl Row {
    /// A time.
    pub fn time(contender: impl Into<String>, timing: Timing) -> Self {
        let (scale, unit) = match timing.median {
            ..1e-7 => (1e9, "ns"),
            1e-7..1e-3 => (1e6, "µs"),
            _ => (1e3, "ms"),
        };
        let [low, median, high] = [timing.low, timing.median, timing.high].map(|time| time * scale);
        Self {
            contender: contender.into(),
            median: format!("{median:.2} {unit}"),
            spread: format!("{low:.2}–{high:.2}"),
            seconds: timing.median,
            ..Self::default()
        }
    }

    /// The rate at which `bytes` moved.
    pub fn rate(contender: &str, timing: Timing, bytes: usize) -> Self {
        let rate = |seconds| bytes as f64 / seconds / 1e9;
        Self {
            median: format!("{:.1} GB/s", rate(timing.median)),
            spread: format!("{:.1}–{:.1}", rate(timing.high), rate(timing.low)),
            ..Self::time(contender, timing)
        }
    }

    /// An amount of memory, against its limit in MiB.
    pub fn memory(what: &str, bytes: usize, most: usize) -> Self {
        Self {
            contender: what.into(),
            median: format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
            target: Some((format!("≤ {most} MiB"), bytes <= most << 20)),
            ..Self::default()
        }
    }

    /// A number of events, and the most that it may be.
    pub fn count(what: &str, count: usize, most: Option<usize>) -> Self {
        Self {
            contender: what.into(),
            median: count.to_string(),
            target: most.map(|most| (format!("≤ {most}"), count <= most)),
            ..Self::default()
        }
    }

    /// An amount of memory, against a peer's and the most that the ratio may be.
    pub fn memory_beside(
        what: &str,
        bytes: usize,
        peer: &str,
        other: usize,
        most: Option<f64>,
    ) -> Self {
        let ratio = bytes as f64 / other as f64;
        Self {
            contender: what.into(),
            median: format!("{} KiB", bytes >> 10),
            ratio: format!("{ratio:.3}× that of {peer}"),
            target: most.map(|most| (format!("≤ {most}×"), ratio <= most)),
            ..Self::default()
        }
    }

    /// Compares its time with a peer's, and with the most that the ratio may be.
    pub fn slower(mut self, peer: &str, timing: Timing, most: Option<f64>) -> Self {
        let ratio = self.seconds / timing.median;
        self.ratio = format!("{ratio:.3}× the time of {peer}");
        self.target = most.map(|most| (format!("≤ {most}×"), ratio <= most));
        self
    }

    /// Compares its speed with a peer's, and with the least that the ratio may be.
    pub fn faster(mut self, peer: &str, timing: Timing, least: Option<f64>) -> Self {
        let ratio = timing.median / self.seconds;
        self.ratio = format!("{ratio:.2}× the speed of {peer}");
        self.target = least.map(|least| (format!("≥ {least}×"), ratio >= least));
        self
    }

    /// Compares its time with a limit in seconds.
    pub fn under(mut self, limit: f64) -> Self {
        self.target = Some((format!("< {limit} s"), self.seconds < limit));
        self
    }

    /// Its line of the table.
    pub fn line(&self, benchmark: &str) -> String {
        let Self { contender, median, spread, ratio, .. } = self;
        let (target, result) = match &self.target {
            Some((target, met)) => (target.as_str(), if *met { "met" } else { "**missed**" }),
            None => ("", ""),
        };
        format!(
            "| {benchmark} | {contender} | {median} | {spread} | {ratio} | {target} | {result} |"
        )
    }
}

pub fn print_head() {
    println!("| Benchmark | Contender | Median | Quartiles | Ratio | Target | Result |");
    println!("|---|---|--:|--:|---|---|---|");
}

/// The line of a benchmark that was skipped or has failed.
pub fn without_figures(benchmark: &str, result: &str, reason: &dyn Display) -> String {
    let reason = reason.to_string().replace('|', "\\|");
    let reason = reason.lines().map(str::trim).collect::<Vec<_>>().join("; ").replace(":; ", ": ");
    format!("| {benchmark} | | | | | | {result}: {reason} |")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn micros(median: f64) -> Timing {
        Timing { low: median * 0.5e-6, median: median * 1e-6, high: median * 2e-6 }
    }

    #[test]
    fn a_target_is_met_only_on_its_own_side() {
        let met = |row: Row| row.target.unwrap().1;
        let row = |median| Row::time("ours", micros(median));
        assert!(met(row(1.04).slower("raw", micros(1.0), Some(1.05))));
        assert!(!met(row(1.06).slower("raw", micros(1.0), Some(1.05))));
        assert!(met(row(1.0).faster("peer", micros(3.1), Some(3.0))));
        assert!(!met(row(1.0).faster("peer", micros(2.9), Some(3.0))));
        assert!(met(row(0.9e6).under(1.0)) && !met(row(1.1e6).under(1.0)));
        assert!(met(Row::memory("pinned", 64 << 20, 64)));
        assert!(!met(Row::memory("pinned", (64 << 20) + 1, 64)));
    }

    #[test]
    fn a_row_is_one_line_of_markdown() {
        let row = Row::rate("ours", micros(1.0), 8000).faster("peer", micros(2.0), Some(4.0));
        assert_eq!(
            row.line("up"),
            "| up | ours | 8.0 GB/s | 4.0–16.0 | 2.00× the speed of peer | ≥ 4× | **missed** |"
        );
        assert_eq!(
            without_figures("up", "skipped", &"a|b\n  hint"),
            "| up | | | | | | skipped: a\\|b; hint |"
        );
    }
}
