//! Allocation, and large copies of ordinary host memory.

use std::hint::black_box;

use gpu_core::MemoryKind;

use super::Gpu;
use crate::{
    Result,
    measure::{race, time, verify},
    report::Row,
};

pub const BYTES: usize = 256 << 20;
const COPY_ROUNDS: usize = 9;
/// The most pinned memory that staging may take, in MiB.
const PINNED_LIMIT: usize = 64;
/// The least share of the rate of pinned memory.
const OF_PINNED: f64 = 0.65;

pub fn allocate(gpu: &Gpu) -> Result<Vec<Row>> {
    const LEN: usize = 1024;
    const REPEATS: u32 = 4096;
    fn each<T>(allocate: impl Fn() -> Result<T>) -> Result<f64> {
        // The first one lets a pool take back what it released at the last wait.
        drop(allocate()?);
        let repeat = || (0..REPEATS).try_for_each(|_| allocate().map(black_box).map(drop));
        Ok(time(repeat)?.0 / f64::from(REPEATS))
    }

    let stream = gpu.device.stream()?;
    let (own, default) = (gpu.cudarc()?.new_stream()?, gpu.cudarc()?.default_stream());
    let peer = |stream: &std::sync::Arc<cudarc::driver::CudaStream>| {
        // SAFETY: nothing reads the memory.
        let seconds = each(|| Ok(unsafe { stream.alloc::<f32>(black_box(LEN)) }?))?;
        stream.synchronize()?;
        Ok(seconds)
    };
    // SAFETY: nothing reads the memory.
    let mut ours = |_| each(|| Ok(unsafe { stream.uninit::<f32>(black_box(LEN)) }?));
    let [ours, own, default] = race(31, [&mut ours, &mut |_| peer(&own), &mut |_| peer(&default)])?;
    let best = if own.median < default.median { own } else { default };
    Ok(vec![
        Row::time("gpu-core, 4 KiB and its drop", ours).faster("cudarc's best", best, Some(10.0)),
        Row::time("cudarc, own stream", own),
        Row::time("cudarc, default stream", default),
    ])
}

/// Words of which none is zero.
pub fn data(bytes: usize) -> Vec<u32> {
    (0..(bytes / 4) as u32).map(|i| i.wrapping_mul(0x9e37_79b9) | 1).collect()
}

/// Each contender copies into memory that it has already, so allocation plays no part.
pub fn upload(gpu: &Gpu) -> Result<Vec<Row>> {
    let data = data(BYTES);
    let (stream, peer) = (gpu.device.stream()?, gpu.cudarc()?.new_stream()?);
    let (mut ours, mut theirs) = (stream.zeros::<u32>(data.len())?, peer.alloc_zeros(data.len())?);
    let (mut raw, mut pinned) = (gpu.raw.upload(&data)?, gpu.raw.pin(&data)?);
    let (mut back, mut most_pinned) = (vec![0; data.len()], 0);
    let [ours_time, peer_time, raw_time] = race(
        COPY_ROUNDS,
        [
            &mut |_| {
                stream.fill(&mut ours, 0)?;
                stream.synchronize()?;
                let copy = || Ok(stream.write(&mut ours, &data).and(stream.synchronize())?);
                let (seconds, ()) = time(copy)?;
                most_pinned = gpu.device.pool_usage(MemoryKind::Host)?.reserved.max(most_pinned);
                Ok(seconds)
            },
            &mut |_| {
                peer.memset_zeros(&mut theirs)?;
                peer.synchronize()?;
                Ok(time(|| Ok(peer.memcpy_htod(&data, &mut theirs).and(peer.synchronize())?))?.0)
            },
            &mut |_| {
                raw.clear()?;
                Ok(time(|| raw.write(pinned.slice()))?.0)
            },
        ],
    )?;
    verify("gpu-core", &stream.download(&ours)?, &data)?;
    peer.memcpy_dtoh(&theirs, &mut back).and(peer.synchronize())?;
    verify("cudarc", &back, &data)?;
    back.fill(0);
    raw.read(&mut back)?;
    verify("the raw driver", &back, &data)?;
    Ok(vec![
        Row::rate("gpu-core, 256 MiB from a `Vec`", ours_time, BYTES).faster(
            "cudarc",
            peer_time,
            Some(4.0),
        ),
        Row::rate("the same", ours_time, BYTES).faster("pinned", raw_time, Some(OF_PINNED)),
        Row::memory("gpu-core, pinned memory", most_pinned, PINNED_LIMIT),
        Row::rate("cudarc", peer_time, BYTES),
        Row::rate("raw driver, from pinned memory (the ceiling)", raw_time, BYTES),
    ])
}

pub fn download(gpu: &Gpu) -> Result<Vec<Row>> {
    let data = data(BYTES);
    let (stream, peer) = (gpu.device.stream()?, gpu.cudarc()?.new_stream()?);
    let (ours, theirs) = (stream.upload(&data)?, peer.clone_htod(&data)?);
    let (raw, mut pinned) = (gpu.raw.upload(&data)?, gpu.raw.pin(&data)?);
    pinned.slice().fill(0);
    stream.synchronize()?;
    peer.synchronize()?;
    let (mut most_pinned, mut used) = (0, vec![0; data.len()]);
    let [ours, reused, theirs, raw] = race(
        COPY_ROUNDS,
        [
            &mut |_| {
                let (seconds, got) = time(|| Ok(stream.download(&ours)?))?;
                most_pinned = gpu.device.pool_usage(MemoryKind::Host)?.reserved.max(most_pinned);
                verify("gpu-core", &got, &data).map(|()| seconds)
            },
            &mut |_| {
                used.fill(0);
                let (seconds, ()) = time(|| Ok(stream.read(&ours, &mut used)?))?;
                verify("gpu-core", &used, &data).map(|()| seconds)
            },
            &mut |_| {
                let (seconds, got) = time(|| {
                    let got = peer.clone_dtoh(&theirs)?;
                    peer.synchronize()?;
                    Ok(got)
                })?;
                verify("cudarc", &got, &data).map(|()| seconds)
            },
            &mut |_| Ok(time(|| raw.read(pinned.slice()))?.0),
        ],
    )?;
    verify("the raw driver", pinned.slice(), &data)?;
    Ok(vec![
        Row::rate("gpu-core, 256 MiB into a new `Vec`", ours, BYTES).faster(
            "cudarc",
            theirs,
            Some(10.0),
        ),
        Row::rate("the same", ours, BYTES).faster("pinned", raw, Some(OF_PINNED)),
        Row::rate("gpu-core, into a used `Vec`", reused, BYTES).faster(
            "pinned",
            raw,
            Some(OF_PINNED),
        ),
        Row::memory("gpu-core, pinned memory", most_pinned, PINNED_LIMIT),
        Row::rate("cudarc", theirs, BYTES),
        Row::rate("raw driver, into pinned memory (the ceiling)", raw, BYTES),
    ])
}
