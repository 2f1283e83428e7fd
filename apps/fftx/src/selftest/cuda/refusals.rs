//! Requests that must give an error, and leave the card usable.

use super::card::Card;
use super::subject::{Subject, handle};
use anyhow::{Result, bail, ensure};
use fftx::prelude::*;
use fftx::{Error, RawArray};

pub fn bad_arrays(subject: &Subject<3, f64, f64>) -> Result<String> {
    let caller = subject.caller(1.0)?;
    let (input, output, dense) = (caller.input.address(), caller.output.address(), RawArray::dense);
    let last = input + size_of_val(&subject.input[1..]) as u64;
    let requests = [
        ("a null input", dense(0), dense(output), "null"),
        ("a null output", dense(input), dense(0), "null"),
        ("a misaligned input", dense(input + 4), dense(output), "multiple of 8"),
        ("a misaligned output", dense(input), dense(output + 1), "multiple of 8"),
        ("arrays one value apart", dense(input), dense(input + 8), "overlap"),
        ("arrays that share one value", dense(input), dense(last), "overlap"),
        ("an output whose rows coincide", dense(input), RawArray::strided(output, &[0, 0, 1]), "meet"),
    ];
    for (name, from, to, cause) in requests {
        // SAFETY: each request is refused before anything is queued. If one is not, which is the fault that
        // this looks for, only the device's memory is at stake, and no host reference points into it.
        match unsafe { subject.compiled.run_on_device(from, to, handle(&caller.stream)) } {
            Err(Error::Invalid(message)) if message.contains(cause) => {}
            other => bail!("{name} gave {other:?}, not an error that says {cause:?}"),
        }
    }
    caller.repeat(|| caller.queue())?;
    Ok(format!("{} refused", requests.len()))
}

/// The plan is a transform, which has no symbol for the host to build. Its scratch is 512 GiB or more.
pub fn too_large(card: &Card) -> Result<String> {
    let whole = GridBox::from_extents([4096; 3]);
    let plan = plan_dft::<3, Complex64, f64>([Kind::Idft; 3], whole.half_spectrum(2), whole, whole)?;
    let (counts, memory) = (fftx::explain(&card.context, &plan)?.counts(), card.driver.total_mem()?);
    ensure!(
        counts.scratch_bytes > memory && counts.table_bytes < 1 << 30,
        "this check needs small tables and more scratch than the card's {memory} bytes, but has {counts:?}"
    );
    match compile(&card.context, &plan) {
        Err(error @ Error::Memory { .. }) => Ok(error.to_string()),
        other => bail!("it gave {other:?}, not an error about memory"),
    }
}
