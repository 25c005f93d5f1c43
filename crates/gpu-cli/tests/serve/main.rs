//! `gpu serve` with real client processes on the loopback interface. The kernels run on the CPU,
//! so the tests are ignored without Linux and a C++ compiler. Those of `gpu exec` need CUDACXX.
//!
//! With `--soak SECONDS` this program runs the soak test instead, and with `--client` it is a client.

#[cfg(target_os = "linux")]
mod linux;

fn main() {
    #[cfg(target_os = "linux")]
    let trials = linux::trials();
    #[cfg(not(target_os = "linux"))]
    let trials = vec![libtest_mimic::Trial::ignorable_test("serving_the_cpu", || {
        Ok(libtest_mimic::Completion::ignored_with("it needs Linux"))
    })];
    let mut arguments = libtest_mimic::Arguments::from_args();
    // Most of them only wait for a timeout.
    arguments.test_threads.get_or_insert(8);
    libtest_mimic::run(&arguments, trials).exit();
}
