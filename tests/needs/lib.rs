//! Skips a test with the name of what the machine lacks, which libtest-mimic's own flag cannot print.

use std::env;

use libtest_mimic::{Completion, Trial};

/// A test that cannot run everywhere.
pub trait Needs {
    /// Reports the test as ignored for want of `what`, unless that is `present`. `--ignored` and
    /// `--include-ignored` run it all the same.
    #[must_use]
    fn needs(self, what: &str, present: bool) -> Self;
}

impl Needs for Trial {
    fn needs(self, what: &str, present: bool) -> Self {
        if present {
            return self;
        }
        if env::args_os().any(|word| word == "--ignored" || word == "--include-ignored") {
            return self.with_ignored_flag(true);
        }
        let reason = format!("it needs {what}");
        Self::ignorable_test(self.name(), move || Ok(Completion::ignored_with(reason)))
    }
}
