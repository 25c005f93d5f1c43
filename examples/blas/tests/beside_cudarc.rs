//! cudarc and gpu-core work on one buffer in one process, whichever of them has allocated it.

use std::sync::Arc;

use cudarc::driver::{
    CudaContext, CudaSlice, CudaStream, DevicePtr, LaunchConfig, PushKernelArg, result,
    sys::CUevent_wait_flags,
};
use gpu_core::{Access, Buffer, Device, EventOptions, Grid, Ownership, Stream};
use libtest_mimic::{Arguments, Failed, Trial};
use test_needs::Needs;

/// The order of two calls shows in the result, and each takes long enough to be overtaken.
const SOURCE: &str = r#"
extern "C" __global__ void step(unsigned* x, unsigned add) {
    for (long long start = clock64(); clock64() - start < 2000000;) {}
    x[threadIdx.x] = x[threadIdx.x] * 3 + add;
}"#;
const START: [u32; 4] = [1, 2, 3, 4];

fn main() {
    let absent = Device::open("cuda:0").and_then(|device| device.compiler_version()).is_err();
    let trials = [
        Trial::test("cudarcs_buffer_and_stream_take_turns_with_our_kernel", theirs_is_imported),
        Trial::test("our_buffer_crosses_to_cudarcs_stream_and_back_by_events", ours_is_exported),
    ];
    let trials = trials.map(|trial| trial.needs("a CUDA device and NVRTC", !absent));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

fn after(adds: impl Iterator<Item = u32> + Clone) -> [u32; 4] {
    START.map(|x| adds.clone().fold(x, |x, add| x * 3 + add))
}

type Step<S, B> = Box<dyn Fn(&S, &mut B, u32) -> Result<(), Failed>>;

fn our_step(device: &Device) -> Result<Step<Stream, Buffer<u32>>, Failed> {
    let step = device.compile(SOURCE)?.kernel("step")?;
    Ok(Box::new(move |stream, x, add| {
        // SAFETY: each of the four threads touches its own element.
        Ok(unsafe { stream.launch(&step, Grid::new(1, 4), (x, add)) }?)
    }))
}

fn their_step(context: &Arc<CudaContext>) -> Result<Step<Arc<CudaStream>, CudaSlice<u32>>, Failed> {
    let step = context.load_module(cudarc::nvrtc::compile_ptx(SOURCE)?)?.load_function("step")?;
    let config = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (4, 1, 1), shared_mem_bytes: 0 };
    Ok(Box::new(move |stream, x, add| {
        // SAFETY: as for ours.
        unsafe { stream.launch_builder(&step).arg(x).arg(&add).launch(config) }?;
        Ok(())
    }))
}

fn theirs_is_imported() -> Result<(), Failed> {
    let (context, device) = (CudaContext::new(0)?, Device::open("cuda:0")?);
    let (our_step, their_step) = (our_step(&device)?, their_step(&context)?);
    for theirs in [context.new_stream()?, context.default_stream()] {
        let mut slice = theirs.clone_htod(&START)?;
        let address = slice.device_ptr(&theirs).0;
        // SAFETY: the `Arc` keeps the stream alive. The slice outlives the buffer and its work, and
        // both are used in the order of that one stream.
        let (ours, mut buffer) = unsafe {
            let keeper = Ownership::kept_by(theirs.clone());
            let ours = device.import_stream(theirs.cu_stream().cast(), keeper)?;
            let buffer = ours.import_memory(address, 4, Access::ReadWrite, Ownership::Borrowed)?;
            (ours, buffer)
        };
        assert_eq!(buffer.device_ptr().address(), address);
        for add in [0, 2, 4] {
            their_step(&theirs, &mut slice, add)?;
            our_step(&ours, &mut buffer, add + 1)?;
        }
        assert_eq!(device.stream()?.download(&buffer)?, after(0..6));
        buffer.release()?;
        assert_eq!(theirs.clone_dtoh(&slice)?, after(0..6));
    }
    Ok(())
}

fn ours_is_exported() -> Result<(), Failed> {
    let (context, device) = (CudaContext::new(0)?, Device::open("cuda:0")?);
    let (our_step, their_step) = (our_step(&device)?, their_step(&context)?);
    let (ours, theirs) = (device.stream()?, context.new_stream()?);
    let mut buffer = ours.upload(&START)?;
    for add in [0, 2, 4] {
        our_step(&ours, &mut buffer, add)?;
        // SAFETY: cudarc's stream waits for ours before it uses the elements, and ours waits for it
        // before the export ends. Each event outlives its handle, and the slice is never freed.
        unsafe {
            let exported = ours.export_memory_mut(&mut buffer)?;
            let (ready, plain) = (ours.record_event()?, CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT);
            result::stream::wait_event(theirs.cu_stream(), ready.native_handle()?.cast(), plain)?;
            let mut slice = theirs.upgrade_device_ptr(exported.device_ptr().address(), 4);
            let stepped = their_step(&theirs, &mut slice, add + 1);
            slice.leak();
            stepped?;
            let done = theirs.record_event(None)?;
            let (handle, keeper) = (done.cu_event().cast(), Ownership::kept_by(done));
            ours.wait_event(&device.import_event(handle, EventOptions::new(), keeper)?)?;
        }
    }
    assert_eq!(device.stream()?.download(&buffer)?, after(0..6));
    Ok(())
}
