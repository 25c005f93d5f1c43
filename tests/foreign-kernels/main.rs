//! CUDA code that was written for NVIDIA's compiler alone compiles unchanged, and gives the right
//! results.
//!
//! Kernels run on the device in `GPU_DEVICE`, or else on the CPU. The binary needs no other file
//! than candle's sources: see [`candle::sources`].

mod candle;
mod library;

use std::{
    collections::BTreeMap,
    env,
    process::ExitCode,
    sync::{LazyLock, Mutex},
};

use gpu_core::{Device, ErrorKind, backend::Target};
use libtest_mimic::{Arguments, Failed, Trial};
use test_needs::Needs;

type Outcome = Result<(), Failed>;

static SPEC: LazyLock<String> = LazyLock::new(|| {
    env::var("GPU_DEVICE").ok().filter(|spec| !spec.is_empty()).unwrap_or_else(|| "cpu".into())
});

fn device() -> gpu_core::Result<Device> {
    static DEVICE: LazyLock<gpu_core::Result<Device>> = LazyLock::new(|| Device::open(&SPEC));
    DEVICE.clone()
}

/// Whether a target's compiler is not installed. Finding out may start it, so that happens once.
fn lacks(target: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    *KNOWN.lock().unwrap().entry(target.into()).or_insert_with(|| {
        Target::new(target).is_err_and(|error| {
            matches!(error.kind(), ErrorKind::Unavailable | ErrorKind::Unsupported)
        })
    })
}

/// A test that compiles for `target`.
fn compiling(trial: Trial, target: &str) -> Trial {
    trial.needs(&format!("a compiler for {target}"), !lacks(target))
}

/// A test that runs on the device, which has to work if it is named.
fn running(trial: Trial) -> Trial {
    if env::var_os("GPU_DEVICE").is_some() { trial } else { compiling(trial, "cpu") }
}

/// Fails unless each value is within `tolerance` of the expected one, or that share of it.
fn compare(got: &[f64], expected: &[f64], tolerance: f64) -> Outcome {
    if got.len() != expected.len() {
        return Err(format!("{} values, not {}", got.len(), expected.len()).into());
    }
    for (index, (&got, &want)) in got.iter().zip(expected).enumerate() {
        let close = want.is_finite() && (got - want).abs() <= tolerance * want.abs().max(1.0);
        if !(close || got == want || got.is_nan() && want.is_nan()) {
            return Err(format!("value {index} is {got}, not {want}").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    // ROCm comes first: it may need a newer C++ library than the one that NVRTC would bring in.
    lacks("gfx90a");
    let trials = candle::trials().into_iter().chain(library::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
