//! The work that CubeCL can do too. It compiles its own kernels, from the same arithmetic.

// Its macro writes items without documentation.
#![allow(missing_docs)]

use std::hint::black_box;

use cubecl::{bytes::Bytes, prelude::*, server::Handle};
use cubecl_core as cubecl;
use cubecl_cuda::{CudaDevice, CudaRuntime};

use super::{
    Gpu,
    chain::{Chain, Ours, TABLE, WIDTH, first_state, steps},
    memory::{BYTES, data},
    threads::{self, together},
};
use crate::{
    measure::{Timing, race, race_after, time, verify},
    report::Row,
};

type Client = ComputeClient<CudaRuntime>;

#[cube(launch_unchecked)]
fn advance(a: u32, x: &Array<u32>, y: &mut Array<u32>) {
    let i = UNIT_POS as usize;
    y[i] = y[i] * 3 + (a ^ x[i % 8]);
}

#[cube(launch_unchecked)]
fn forward(a: u32, x: &Array<u32>, y: &mut Array<u32>) {
    let i = UNIT_POS as usize;
    y[i] = x[i] * 3 + a;
}

/// Launches one of the two kernels, whose `x` has `$len` elements.
macro_rules! launch {
    ($kernel:ident, $client:expr, $a:expr, $x:expr, $len:expr, $y:expr) => {
        $kernel::launch_unchecked(
            $client,
            CubeCount::Static(1, 1, 1),
            CubeDim::new_1d(WIDTH as u32),
            $a,
            ArrayArg::from_raw_parts($x.clone(), $len),
            ArrayArg::from_raw_parts($y.clone(), WIDTH),
        )
    };
}

fn upload(client: &Client, values: &[u32]) -> Handle {
    client.create_from_slice(u32::as_bytes(values))
}

fn download(client: &Client, handle: &Handle) -> crate::Result<Vec<u32>> {
    Ok(u32::from_bytes(&client.read_one(handle.clone())?).to_vec())
}

fn wait(client: &Client) -> crate::Result<()> {
    Ok(cubecl::future::block_on(client.sync())?)
}

struct Peer {
    client: Client,
    x: Handle,
    y: Handle,
}

impl Chain for Peer {
    const NAME: &str = "CubeCL";

    fn launch(&mut self, a: u32) -> crate::Result<()> {
        // SAFETY: `x` has 8 elements, and each thread writes its own of `y`.
        unsafe { launch!(advance, &self.client, a, self.x, TABLE.len(), self.y) };
        Ok(())
    }

    fn wait(&self) -> crate::Result<()> {
        wait(&self.client)
    }

    fn state(&self) -> crate::Result<Vec<u32>> {
        download(&self.client, &self.y)
    }
}

pub fn all(gpu: &Gpu) -> crate::Result<Vec<Row>> {
    let client = CudaRuntime::client(&CudaDevice::new(gpu.device.properties().index as usize));
    gpu.raw.set_current(false)?;
    let mut rows = Vec::new();
    let mut add = |work: &str, [ours, peer]: [Timing; 2]| {
        rows.push(Row::time(format!("gpu-core, {work}"), ours).faster("CubeCL", peer, None));
        rows.push(Row::time(format!("CubeCL, {work}"), peer));
    };
    add("a launch", launches(gpu, &client)?);
    add("allocating 4 KiB", allocations(gpu, &client)?);
    add("a step among 8 threads", in_threads(gpu, &client)?);
    let [up, down] = copies(gpu, &client)?;
    add("uploading 256 MiB", up);
    add("downloading 256 MiB", down);
    Ok(rows)
}

fn launches(gpu: &Gpu, client: &Client) -> crate::Result<[Timing; 2]> {
    let (x, y) = (upload(client, &TABLE), upload(client, &first_state()));
    let (mut ours, mut peer) = (Ours::new(&gpu.device)?, Peer { client: client.clone(), x, y });
    race(61, [&mut |round| ours.time_launches(round), &mut |round| peer.time_launches(round)])
}

fn allocations(gpu: &Gpu, client: &Client) -> crate::Result<[Timing; 2]> {
    const REPEATS: u32 = 4096;
    let stream = gpu.device.stream()?;
    let each = |seconds: (f64, ())| seconds.0 / f64::from(REPEATS);
    // SAFETY: nothing reads the memory.
    let allocate = |_| unsafe { stream.uninit::<u8>(4096) }.map(black_box).map(drop);
    let mut ours =
        |_| time(|| Ok((0..REPEATS).try_for_each(allocate).and(stream.synchronize())?)).map(each);
    let mut peer = |_| {
        time(|| {
            (0..REPEATS).for_each(|_| drop(black_box(client.empty(4096))));
            wait(client)
        })
        .map(each)
    };
    race(31, [&mut ours, &mut peer])
}

/// CubeCL gives each thread a stream by itself.
fn in_threads(gpu: &Gpu, client: &Client) -> crate::Result<[Timing; 2]> {
    let ours = threads::Ours::new(&gpu.device)?;
    let mut peer = |round| {
        together("CubeCL", round, |_, mark| {
            let mut x = upload(client, &first_state());
            wait(client)?;
            mark();
            for a in steps(round) {
                let y = client.empty(WIDTH * 4);
                // SAFETY: both have an element for each thread.
                unsafe { launch!(forward, client, a, x, WIDTH, y) };
                x = y;
            }
            wait(client)?;
            mark();
            download(client, &x)
        })
    };
    race(threads::ROUNDS, [&mut |round| ours.time(round), &mut peer])
}

/// CubeCL is given a `Vec` to keep, and gives back memory of its own choice: its quickest forms.
fn copies(gpu: &Gpu, client: &Client) -> crate::Result<[[Timing; 2]; 2]> {
    let (stream, data) = (gpu.device.stream()?, data(BYTES));
    let (mut ours, mut theirs) = (stream.zeros(1)?, client.empty(4));
    let mut our_upload = |_| {
        let seconds;
        (seconds, ours) = time(|| Ok((stream.upload(&data)?, stream.synchronize()?).0))?;
        Ok(seconds)
    };
    let mut their_upload = |_| {
        let (bytes, seconds) = (Bytes::from_elems(data.clone()), &mut 0.0);
        (*seconds, theirs) = time(|| Ok((client.create(bytes), wait(client)?).0))?;
        Ok(*seconds)
    };
    let up = race_after(2, 5, [&mut our_upload, &mut their_upload])?;
    let mut our_download = |_| {
        let (seconds, got) = time(|| Ok(stream.download(&ours)?))?;
        verify("gpu-core", &got, &data).map(|()| seconds)
    };
    let mut their_download = |_| {
        let (seconds, got) = time(|| Ok(client.read_one(theirs.clone())?))?;
        verify("CubeCL", u32::from_bytes(&got), &data).map(|()| seconds)
    };
    Ok([up, race_after(2, 5, [&mut our_download, &mut their_download])?])
}
