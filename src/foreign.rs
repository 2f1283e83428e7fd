//! Arrays of other languages, which carry their own boxes and types for the library to check.

use crate::arrays::{Operands, Placed};
use crate::raw::{self, Space};
use crate::signature::{Port, Side, Signature};
use crate::{CompiledGraph, Complex64, Domain, Element, Error, Precision, RawArray};
use crate::{MAX_RANK, Result, Stream};
use fftx_core::graph::MAX_ARRAYS;
use smallvec::{SmallVec, smallvec};
use std::ffi::CStr;

/// The address of an element, and that of its imaginary part if it is split.
pub type Addresses = (u64, Option<u64>);

/// Memory that holds values at the points of a box. With no axes it is one value in the host's memory.
#[derive(Clone, Copy, Debug)]
pub struct ForeignArray<'a> {
    /// The input or output that it is in a call. Without a name, its position says.
    pub name: Option<&'a CStr>,
    /// The address of the element at `lo`, or of its real part if the array is split.
    pub address: u64,
    /// The address of that element's imaginary part, if the parts are two real arrays.
    pub imaginary: Option<u64>,
    /// The type of the elements.
    pub element: Element,
    /// Their precision.
    pub precision: Precision,
    /// The number of axes, which is at most [`MAX_RANK`]. Later entries of the box and the strides are ignored.
    pub rank: usize,
    /// The lowest corner of the box.
    pub lo: &'a [i64; MAX_RANK],
    /// The highest corner.
    pub hi: &'a [i64; MAX_RANK],
    /// In elements, or in reals if the array is split.
    pub strides: &'a [i64; MAX_RANK],
}

impl ForeignArray<'_> {
    /// The addresses of the element at the corner of `needs`, if the array covers that box. An error says that the
    /// plan does `verb` to the array, which is its `role`.
    #[inline(always)]
    pub fn corner(&self, needs: &Domain, role: &'static str, verb: &'static str) -> Result<Addresses> {
        let (mut fits, mut offset) = (self.rank == needs.lo.len() && self.address != 0, 0_i64);
        for (axis, (&lo, &hi)) in (0..MAX_RANK).zip(needs.lo.iter().zip(&needs.hi)) {
            fits &= self.lo[axis] <= lo && hi <= self.hi[axis];
            offset = offset.wrapping_add(lo.wrapping_sub(self.lo[axis]).wrapping_mul(self.strides[axis]));
        }
        if !fits {
            return Err(self.misfit(needs, role, verb));
        }
        let bytes = offset.wrapping_mul(self.item_bytes() as i64);
        Ok((self.address.wrapping_add_signed(bytes), self.imaginary.map(|at| at.wrapping_add_signed(bytes))))
    }

    #[cold]
    fn misfit(&self, needs: &Domain, role: &'static str, verb: &'static str) -> Error {
        if self.address == 0 {
            return Error::Invalid(format!("{role} array has a null pointer as its data"));
        }
        if self.rank != needs.rank() {
            return Error::Invalid(format!(
                "{role} array has {} axes, but the plan {verb} {needs}, which has {}",
                self.rank,
                needs.rank()
            ));
        }
        let covers = Domain { lo: self.lo[..self.rank].to_vec(), hi: self.hi[..self.rank].to_vec() };
        Error::NotCovered { role: role.into(), covers: covers.into(), verb, needs: needs.clone() }
    }

    /// The bytes that a stride counts.
    #[inline]
    pub fn item_bytes(&self) -> usize {
        self.precision.bytes() << usize::from(self.element == Element::Complex && self.imaginary.is_none())
    }

    /// The element whose [`corner`](Self::corner) is at these addresses.
    ///
    /// # Safety
    /// They must be those of an element in the host's memory.
    #[inline]
    pub unsafe fn read(&self, (address, imaginary): Addresses) -> Complex64 {
        let part = |address: u64| {
            let pointer = std::ptr::with_exposed_provenance::<f64>(address as usize);
            // SAFETY: by the caller's promise.
            unsafe {
                match self.precision {
                    Precision::Double => pointer.read_unaligned(),
                    Precision::Single => pointer.cast::<f32>().read_unaligned().into(),
                }
            }
        };
        let imaginary = imaginary.unwrap_or(address + self.precision.bytes() as u64);
        Complex64::new(part(address), if self.element == Element::Complex { part(imaginary) } else { 0.0 })
    }

    /// The addresses of the corner of the box of `port`, whose type the array must have, and the strides.
    #[inline(always)]
    fn locate(&self, port: &Port) -> Result<(Addresses, [isize; MAX_RANK])> {
        let corner = self.corner(&port.field.domain, port.side.role(), port.side.verb())?;
        port.require_type(self.element, self.precision)?;
        Ok((corner, std::array::from_fn(|axis| self.strides[axis] as isize)))
    }

    /// The array of `port` and the address of its corner, if it is in one piece, has no name, and is no mistake.
    #[inline(always)]
    fn plain(&self, port: &Port) -> Option<(Placed, u64)> {
        let ((first, None), strides) = self.locate(port).ok().filter(|_| self.name.is_none())? else {
            return None;
        };
        Some((raw::place(port, (first, None), strides, Space::Host).ok()?, first))
    }

    /// The part on the box of `port`.
    ///
    /// # Safety
    /// An array with no axes must be null or readable.
    unsafe fn part(&self, port: &Port) -> Result<RawArray> {
        if self.rank == 0 && self.address != 0 {
            // SAFETY: by the caller's promise.
            let value = unsafe { self.read((self.address, self.imaginary)) };
            return Ok(match self.element {
                Element::Real => RawArray::scalar(value.re),
                Element::Complex => RawArray::scalar(value),
            });
        }
        let ((first, imaginary), strides) = self.locate(port)?;
        let strides = &strides[..self.rank];
        Ok(imaginary
            .map_or_else(|| RawArray::strided(first, strides), |im| RawArray::split(first, im, strides)))
    }
}

/// The arrays of the commonest call, which needs no lists: one plain input and one plain output, in place or clearly
/// apart. Any other call, and any mistake, is left to the general checks.
#[inline(always)]
fn plain_pair(
    signature: &Signature,
    inputs: &[ForeignArray<'_>],
    outputs: &[ForeignArray<'_>],
) -> Option<[Placed; 2]> {
    let ([input], [output], [reads, writes], 1) = (inputs, outputs, &signature.ports[..], signature.inputs)
    else {
        return None;
    };
    let ((from, start), (to, output_start)) = (input.plain(reads)?, output.plain(writes)?);
    if start == output_start {
        return Some([from.shared_with(0), to]);
    }
    raw::are_ranges_apart([reads, writes], [&from, &to], [from.lowest[0], to.lowest[0]]).then_some([from, to])
}

/// The part of each of `arrays`, which has one for each port of `side`, in the order of those ports.
///
/// # Safety
/// As for [`ForeignArray::part`].
unsafe fn parts(
    signature: &Signature,
    side: Side,
    arrays: &[ForeignArray<'_>],
) -> Result<SmallVec<[RawArray; 4]>> {
    let first = if side == Side::Input { 0 } else { signature.inputs };
    let mut parts: SmallVec<[RawArray; 4]> = smallvec![RawArray::dense(0); arrays.len()];
    let mut is_given = [false; MAX_ARRAYS];
    for (at, array) in arrays.iter().enumerate() {
        let position =
            array.name.map_or(Ok(first + at), |name| signature.position(side, &name.to_string_lossy()))?;
        let port = &signature.ports[position];
        if std::mem::replace(&mut is_given[position - first], true) {
            return Err(signature.given_twice(port));
        }
        // SAFETY: by the caller's promise.
        parts[position - first] = unsafe { array.part(port) }.map_err(|error| match error {
            // It keeps its variant, by which a caller tells a wrong box from other mistakes.
            Error::NotCovered { role, covers, verb, needs } => {
                let role = if arrays.len() > 1 { format!("{:?}: {role}", port.name).into() } else { role };
                Error::NotCovered { role, covers, verb, needs }
            }
            error => signature.blame(position, error),
        })?;
    }
    Ok(parts)
}

impl CompiledGraph {
    /// [`run_raw`](Self::run_raw), or with a `stream` [`run_on_device`](Self::run_on_device), on arrays that have
    /// the graph's types and cover its boxes. The rest, such as ghost cells, is neither read nor written.
    ///
    /// # Safety
    /// Each array must be the memory that it says, and keep the rules of that function.
    pub unsafe fn run_foreign(
        &self,
        inputs: &[ForeignArray<'_>],
        outputs: &[ForeignArray<'_>],
        stream: Option<Stream>,
    ) -> Result<()> {
        let signature = &self.0.signature;
        if stream.is_none()
            && let Some([from, to]) = plain_pair(signature, inputs, outputs)
        {
            let (forms, inputs, outputs) = ([from.form, to.form], from.lowest, to.lowest);
            // SAFETY: by the caller's promise and the checks just made.
            return unsafe { self.0.run(Operands { forms: &forms, inputs: &inputs, outputs: &outputs }) };
        }
        signature.require_counts(inputs.len(), outputs.len())?;
        // SAFETY: by the caller's promise, and each part has been checked against its port.
        unsafe {
            let (from, to) =
                (parts(signature, Side::Input, inputs)?, parts(signature, Side::Output, outputs)?);
            match stream {
                None => self.run_raw(&from, &to),
                Some(stream) => self.run_on_device(&from, &to, stream),
            }
        }
    }
}
