//! The driver with nothing in between: what a careful C program would hold.

use std::{ffi::CStr, ptr::null_mut};

use cuda_sys::{
    Driver,
    driver::{
        CUcontext, CUdevice, CUdeviceptr, CUfunction, CUgraphExec, CUmemPool_attribute, CUstream,
        CUstream_flags, CUstreamCaptureMode,
    },
};

use crate::Result;

/// Calls the driver, and turns a failure into an error that names the call.
macro_rules! call {
    ($api:expr, $name:ident($($argument:expr),*)) => {
        match $api.$name($($argument),*) {
            Ok(cuda_sys::driver::CUresult::CUDA_SUCCESS) => crate::Result::Ok(()),
            other => Err(format!("{} gave {other:?}", stringify!($name)).into()),
        }
    };
}
pub(super) use call;

/// Its handles last until the process ends.
pub struct Raw {
    pub api: Driver,
    device: CUdevice,
    context: CUcontext,
    pub stream: CUstream,
    pub kernel: CUfunction,
    pub other_kernel: CUfunction,
}

impl Raw {
    /// `image` is compiled code that has the kernels `advance` and `retreat`.
    pub fn new(index: u32, image: &[u8]) -> Result<Self> {
        let api = Driver::load()?;
        let (mut context, mut device) = (null_mut(), 0);
        // SAFETY: the pointers are valid, and each handle comes from the call before.
        unsafe {
            call!(api, cuInit(0))?;
            call!(api, cuDeviceGet(&mut device, index.cast_signed()))?;
            call!(api, cuDevicePrimaryCtxRetain(&mut context, device))?;
        }
        let (stream, kernel, other_kernel) = (null_mut(), null_mut(), null_mut());
        let mut raw = Self { api, device, context, stream, kernel, other_kernel };
        raw.stream = raw.new_stream()?;
        (raw.kernel, raw.other_kernel) =
            (raw.load(image, c"advance")?, raw.load(image, c"retreat")?);
        Ok(raw)
    }

    pub fn new_stream(&self) -> Result<CUstream> {
        self.set_current(true)?;
        let (mut stream, flags) = (null_mut(), CUstream_flags::CU_STREAM_NON_BLOCKING.0);
        // SAFETY: the pointer is valid.
        unsafe { call!(self.api, cuStreamCreate(&mut stream, flags)) }?;
        Ok(stream)
    }

    /// A kernel of the compiled code `image`.
    pub fn load(&self, image: &[u8], name: &CStr) -> Result<CUfunction> {
        self.set_current(true)?;
        let (mut module, mut kernel) = (null_mut(), null_mut());
        // SAFETY: the pointers are valid, and the module comes from the call before.
        unsafe {
            call!(self.api, cuModuleLoadData(&mut module, image.as_ptr().cast()))?;
            call!(self.api, cuModuleGetFunction(&mut kernel, module, name.as_ptr()))?;
        }
        Ok(kernel)
    }

    /// Stops the driver's pool from giving its memory back at each wait.
    pub fn keep_pool_memory(&self) -> Result<()> {
        let (mut pool, mut kept) = (null_mut(), u64::MAX);
        let threshold = CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        // SAFETY: the pointers are valid, and that attribute has 64 bits.
        unsafe {
            call!(self.api, cuDeviceGetDefaultMemPool(&mut pool, self.device))?;
            call!(self.api, cuMemPoolSetAttribute(pool, threshold, (&raw mut kept).cast()))
        }
    }

    /// Makes the primary context current on this thread, or none.
    pub fn set_current(&self, current: bool) -> Result<()> {
        let context = if current { self.context } else { null_mut() };
        // SAFETY: the context is retained.
        unsafe { call!(self.api, cuCtxSetCurrent(context)) }
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        unsafe { call!(self.api, cuStreamSynchronize(self.stream)) }
    }

    pub fn upload(&self, data: &[u32]) -> Result<Memory<'_>> {
        self.set_current(true)?;
        let mut memory = Memory { raw: self, address: 0, len: data.len() };
        // SAFETY: the pointer is valid.
        unsafe { call!(self.api, cuMemAlloc_v2(&mut memory.address, size_of_val(data))) }?;
        memory.write(data)?;
        Ok(memory)
    }

    /// A copy of `data` in pinned memory.
    pub fn pin(&self, data: &[u32]) -> Result<Pinned<'_>> {
        self.set_current(true)?;
        let mut start = null_mut();
        // SAFETY: the pointer is valid, and the allocation has room for `data`.
        unsafe {
            call!(self.api, cuMemHostAlloc(&mut start, size_of_val(data), 0))?;
            start.cast::<u32>().copy_from_nonoverlapping(data.as_ptr(), data.len());
        }
        Ok(Pinned { raw: self, start: start.cast(), len: data.len() })
    }
}

/// Device memory. Its methods need the context to be current, and wait for their work.
pub struct Memory<'a> {
    raw: &'a Raw,
    pub address: CUdeviceptr,
    len: usize,
}

impl Memory<'_> {
    pub fn write(&mut self, data: &[u32]) -> Result<()> {
        assert!(data.len() <= self.len);
        let (Raw { api, stream, .. }, from) = (self.raw, data.as_ptr().cast());
        // SAFETY: both sides have this many bytes, and the copy ends before `data` is given back.
        unsafe { call!(api, cuMemcpyHtoDAsync_v2(self.address, from, data.len() * 4, *stream)) }?;
        self.raw.wait()
    }

    pub fn read(&self, data: &mut [u32]) -> Result<()> {
        assert!(data.len() <= self.len);
        let (Raw { api, stream, .. }, to) = (self.raw, data.as_mut_ptr().cast());
        // SAFETY: both sides have this many bytes, and the copy ends before `data` is given back.
        unsafe { call!(api, cuMemcpyDtoHAsync_v2(to, self.address, data.len() * 4, *stream)) }?;
        self.raw.wait()
    }

    pub fn clear(&mut self) -> Result<()> {
        let Raw { api, stream, .. } = self.raw;
        // SAFETY: the memory has this many words.
        unsafe { call!(api, cuMemsetD32Async(self.address, 0, self.len, *stream)) }?;
        self.raw.wait()
    }
}

impl Drop for Memory<'_> {
    fn drop(&mut self) {
        let _ = self.raw.set_current(true).and_then(|()| self.raw.wait());
        // SAFETY: the memory is ours, or null, and no work uses it.
        let _ = unsafe { self.raw.api.cuMemFree_v2(self.address) };
    }
}

pub struct Pinned<'a> {
    raw: &'a Raw,
    start: *mut u32,
    len: usize,
}

impl Pinned<'_> {
    pub fn slice(&mut self) -> &mut [u32] {
        // SAFETY: the memory is ours and initialised, and every copy has been waited for.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        let _ = self.raw.set_current(true);
        // SAFETY: the memory is ours, and no work uses it.
        let _ = unsafe { self.raw.api.cuMemFreeHost(self.start.cast()) };
    }
}

/// Launches that the driver has captured.
pub struct Captured<'a>(&'a Raw, CUgraphExec);

impl<'a> Captured<'a> {
    pub fn new(raw: &'a Raw, launch: impl FnOnce() -> Result<()>) -> Result<Self> {
        raw.set_current(true)?;
        let (mut graph, mut executable) = (null_mut(), null_mut());
        let mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
        // SAFETY: the stream and the pointers are valid, and the graph comes from the capture.
        unsafe {
            call!(raw.api, cuStreamBeginCapture_v2(raw.stream, mode))?;
            let launched = launch();
            launched.and(call!(raw.api, cuStreamEndCapture(raw.stream, &mut graph)))?;
            call!(raw.api, cuGraphInstantiateWithFlags(&mut executable, graph, 0))?;
            call!(raw.api, cuGraphDestroy(graph))?;
        }
        Ok(Self(raw, executable))
    }

    pub fn launch(&self) -> Result<()> {
        // SAFETY: the graph is alive, and its maker keeps the memory of its launches for longer.
        unsafe { call!(self.0.api, cuGraphLaunch(self.1, self.0.stream)) }
    }
}

impl Drop for Captured<'_> {
    fn drop(&mut self) {
        // SAFETY: the graph is ours, and the driver lets a running one finish.
        let _ = unsafe { self.0.api.cuGraphExecDestroy(self.1) };
    }
}
