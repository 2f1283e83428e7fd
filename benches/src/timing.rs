//! Timing on the host.

use crate::Result;
use crate::report::milliseconds;
use std::time::{Duration, Instant};

/// How often each contender has a turn.
const ROUNDS: usize = 4;
/// A turn goes on until this much time has passed.
const TURN: Duration = Duration::from_millis(100);
/// A sample holds enough calls to last this long, so that reading the clock does not count.
const SAMPLE: Duration = Duration::from_micros(100);

/// The time of `calls` calls in a row.
pub fn time<Error>(calls: usize, mut work: impl FnMut() -> Result<(), Error>) -> Result<Duration, Error> {
    let start = Instant::now();
    (0..calls).try_for_each(|_| work()).map(|()| start.elapsed())
}

/// Each contender's least time for a call, in milliseconds, where `sample` times a number of calls. They take
/// turns, so that a change in the machine's speed meets them all.
pub fn fastest<Contender: Copy, const N: usize>(
    contenders: [Contender; N],
    mut sample: impl FnMut(Contender, usize) -> Result<Duration>,
) -> Result<[f64; N]> {
    let mut fastest = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.into_iter().zip(&mut fastest) {
            let (mut spent, mut calls) = (Duration::ZERO, 1);
            while spent < TURN {
                let time = sample(contender, calls)?;
                spent += time;
                *best = best.min(milliseconds(time) / calls as f64);
                if time < SAMPLE {
                    calls *= 2;
                }
            }
        }
    }
    Ok(fastest)
}

/// The faster of two ways to do the same thing.
pub fn faster<Way>(ways: [Way; 2], sample: impl FnMut(&Way, usize) -> Result<Duration>) -> Result<Way> {
    let times = fastest(ways.each_ref(), sample)?;
    let [first, second] = ways;
    Ok(if times[0] <= times[1] { first } else { second })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cost_of_the_clock_is_spread_over_many_calls() {
        let sample = |nanoseconds: u64, calls| Ok(Duration::from_nanos(40 + nanoseconds * calls as u64));
        let [short, long] = fastest([10, 1_000_000], sample).unwrap();
        assert!((short / 1e-5 - 1.0).abs() < 1e-3 && (long - 1.0).abs() < 1e-3, "{short} {long}");
        assert_eq!(faster([30, 20], |&way, calls| sample(way, calls)).unwrap(), 20);
    }
}
