//! Runs the tasks of a program's passes on the caller's thread and on rayon's.

use fftx_core::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// The most threads that a plan may ask for.
pub const MAX_THREADS: usize = 4096;

/// A share is taken in about this many steps, so that helpers can finish it.
const STEPS_IN_A_SHARE: usize = 64;

/// One thread for each core that this process may use.
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// The pool with this many threads. A child of `fork` has none of its parent's threads, so it makes its own.
fn pool(threads: usize) -> Result<&'static ThreadPool> {
    static POOLS: Mutex<Vec<(u32, &'static ThreadPool)>> = Mutex::new(Vec::new());
    let (mut pools, process) = (POOLS.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    if let Some((_, pool)) =
        pools.iter().find(|(owner, pool)| *owner == process && pool.current_num_threads() == threads)
    {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().num_threads(threads).thread_name(|number| format!("fftx-{number}")).build();
    let pool = Box::leak(Box::new(
        pool.map_err(|error| Error::Unavailable(format!("cannot start {threads} threads: {error}")))?,
    ));
    pools.push((process, pool));
    Ok(pool)
}

/// A count on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// Calls `work(worker, pass, tasks)` so that each of the `tasks[pass]` tasks runs once, and a pass ends before the
/// next starts. The workers are numbered from 0, the caller, and the others come from a pool for `limit` in all.
///
/// Between passes a worker waits only for tasks that are running, so one that wakes late delays only the return.
#[inline]
pub fn run(
    tasks: &[usize],
    workers: usize,
    limit: usize,
    work: &(impl Fn(usize, usize, Range<usize>) + Sync),
) -> Result<()> {
    if workers == 1 {
        tasks.iter().enumerate().for_each(|(pass, &count)| work(0, pass, 0..count));
        return Ok(());
    }
    share(tasks, workers, limit, work)
}

/// Kept apart from [`run`], so that a run on one thread does not pay for its frame.
#[inline(never)]
fn share(
    tasks: &[usize],
    workers: usize,
    limit: usize,
    work: &(impl Fn(usize, usize, Range<usize>) + Sync),
) -> Result<()> {
    // For each pass: how many tasks of each worker's share are taken, and then how many of all are done.
    let counters: Vec<Counter> = (0..tasks.len() * (workers + 1)).map(|_| Counter::default()).collect();
    let worker = |worker: usize| {
        for (pass, (counters, &count)) in counters.chunks(workers + 1).zip(tasks).enumerate() {
            // A worker's own share is one run of tasks, which keeps its prefetches useful. Then it helps others.
            let (Counter(done), mut finished) = (&counters[workers], 0);
            for owner in (worker..workers).chain(0..worker) {
                let (share, Counter(taken)) =
                    (owner * count / workers..(owner + 1) * count / workers, &counters[owner]);
                let step = share.len().div_ceil(STEPS_IN_A_SHARE);
                let take = |at: usize| (at < share.len()).then_some(at + step);
                while let Ok(at) = taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) {
                    let run = share.start + at..share.end.min(share.start + at + step);
                    finished += run.len();
                    work(worker, pass, run);
                }
            }
            done.fetch_add(finished, Ordering::Release);
            for spins in (0..).take_while(|_| done.load(Ordering::Acquire) < count) {
                if spins < 1000u64 { std::hint::spin_loop() } else { std::thread::yield_now() }
            }
        }
    };
    pool(limit - 1)?.in_place_scope(|scope| {
        (1..workers).for_each(|number| scope.spawn(move |_| worker(number)));
        worker(0);
    });
    Ok(())
}
