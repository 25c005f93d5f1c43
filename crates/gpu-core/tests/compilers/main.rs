//! Real compilers, with no device. The tests of one that is not installed are ignored.

mod hiprtc;
mod images;
mod nvrtc;
mod signatures;

use gpu_core::{
    CompileOptions, ErrorKind,
    backend::{Compiled, Target},
};
use libtest_mimic::{Arguments, Trial};
use test_needs::Needs;

type Test = (&'static str, fn(&Target));

macro_rules! tests {
    ($($name:ident),* $(,)?) => {
        pub(crate) const TESTS: &[crate::Test] = &[$((stringify!($name), $name)),*];
    };
}
pub(crate) use tests;

fn options() -> CompileOptions {
    CompileOptions::new().cache(false)
}

fn compile(target: &Target, source: &str) -> Compiled {
    target.compile(source, &options()).unwrap()
}

fn main() {
    // ROCm comes first: it may need a newer C++ library than the one that NVRTC would bring in.
    let suites = [
        ("gfx90a", signatures::TESTS),
        ("gfx90a", hiprtc::TESTS),
        ("gfx90a", images::TESTS),
        ("cpu", signatures::TESTS),
        ("sm_90", signatures::TESTS),
        ("sm_90", nvrtc::TESTS),
        ("sm_90", images::TESTS),
        ("sm_120", images::TESTS),
        ("compute_80", images::TESTS),
    ];
    let mut trials = Vec::new();
    for (name, tests) in suites {
        // A ROCm that was asked for and does not load is a failure.
        let chosen = name.starts_with("gfx") && std::env::var_os("GPU_HIP_PATH").is_some();
        let absent = Target::new(name).is_err_and(|error| error.kind() == ErrorKind::Unavailable);
        trials.extend(tests.iter().map(|&(test, body)| {
            let trial = Trial::test(format!("{name}::{test}"), move || {
                body(&Target::new(name)?);
                Ok(())
            });
            trial.needs(&format!("a compiler for {name}"), chosen || !absent)
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
