//! The harness itself: this program runs the suite on backends that misbehave, as its own child.

use std::{
    env,
    process::{self, Command, ExitCode},
    thread,
};

use gpu_conformance::{Backend, Need, Suite};
use gpu_core::{Device, Error, ErrorKind};
use libtest_mimic::{Arguments, Completion, Trial};

const ROLE: &str = "GPU_CONFORMANCE_MISBEHAVE";
/// A test that passes, and needs no kernel.
const PLAIN: &str = "memory::wrong_ranges_and_lengths_are_refused";
/// The one test in whose process `GPU_POOL` is `maybe`, which lets a backend single it out.
const MARKED: &str = "pool::an_unknown_pool_setting_is_refused";

fn misbehaving(name: &str, misbehave: fn() -> gpu_core::Result<Device>) -> Backend {
    Backend::new(name, move || match env::var("GPU_POOL").as_deref() {
        Ok("maybe") => misbehave(),
        _ => Device::open("cpu"),
    })
}

fn suite() -> Suite {
    let wrong = || Err(Error::new(ErrorKind::Driver, "not as promised"));
    let cpu = || Device::open("cpu");
    Suite::new()
        .backend(Backend::new("absent", || Err(Error::new(ErrorKind::Unavailable, "no such card"))))
        .backend(misbehaving("hangs", || {
            loop {
                thread::park()
            }
        }))
        .backend(misbehaving("dies", || process::exit(3)))
        .backend(misbehaving("wrong", wrong))
        .backend(misbehaving("known", wrong).known_failure(MARKED, "it is on the list"))
        .backend(Backend::new("mended", cpu).known_failure(PLAIN, "it was on the list"))
        .backend(Backend::new("lacking", cpu).lacks(Need::Gates, "it cannot pause"))
}

/// A promise, the command line, whether the run succeeds, and what it prints.
type Check = (&'static str, &'static [&'static str], bool, &'static [&'static str]);

const GATED: &str = "stream::queries_tell_pending_work_from_finished_work";

#[rustfmt::skip]
const CHECKS: &[Check] = &[
    ("an_absent_backend_is_ignored", &["absent::memory"], true, &["(no such card)", " 0 passed"]),
    ("a_missing_device_that_was_asked_for_fails", &["--device", "absent"], false, &["no such card"]),
    ("an_unknown_device_fails", &["--device=abacus:0"], false, &["names no device"]),
    ("a_hang_costs_one_test", &["--device=hangs", "--timeout=5", MARKED, GATED], false, &["hung", "1 passed; 1 failed"]),
    ("a_crash_costs_one_test", &["--device=dies", MARKED, GATED], false, &["died", "1 passed; 1 failed"]),
    ("a_failure_shows_its_message", &["--device=wrong", MARKED], false, &["not as promised"]),
    ("a_known_failure_is_ignored", &["--device=known", MARKED], true, &["known failure", "0 passed"]),
    ("an_unexpected_pass_fails", &["--device=mended", PLAIN], false, &["it was on the list"]),
    ("a_stated_lack_is_ignored", &["--device=lacking", GATED, PLAIN], true, &["(it cannot pause)", "1 passed"]),
    ("an_unknown_need_is_refused", &["--without", "luck"], false, &["`luck`"]),
    ("no_overrun_is_planted_on_the_cpu", &["--device=cpu", "--plant-overrun"], false, &["corrupt"]),
];

fn main() -> ExitCode {
    if env::var_os(ROLE).is_some() {
        return suite().run();
    }
    let trial = |&(name, arguments, succeeds, parts): &'static Check| {
        Trial::ignorable_test(name, move || {
            if let Err(error) = Device::open("cpu")?.compiler_version() {
                return Ok(Completion::ignored_with(error.message()));
            }
            let mut command = Command::new(env::current_exe()?);
            command.env(ROLE, "1").env_remove("GPU_DEVICE").env_remove("GPU_POOL");
            let output = command.args(["--test-threads", "1"]).args(arguments).output()?;
            let text = String::from_utf8([output.stdout, output.stderr].concat())?;
            assert_eq!(output.status.success(), succeeds, "{text}");
            assert!(parts.iter().all(|part| text.contains(part)), "{text}");
            Ok(Completion::Completed)
        })
    };
    libtest_mimic::run(&Arguments::from_args(), CHECKS.iter().map(trial).collect()).exit_code()
}
