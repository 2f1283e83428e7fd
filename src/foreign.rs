//! Arrays of other languages, which carry their own boxes and types for the library to check.

use crate::signature::{Port, Side, Signature};
use crate::{CompiledGraph, Complex64, Domain, Element, Error, Precision, RawArray};
use crate::{MAX_RANK, Result, Stream};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;

/// Memory that holds values at the points of a box. With no axes it is one value in the host's memory.
#[derive(Clone, Copy, Debug)]
pub struct ForeignArray<'a> {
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

/// An input or output of [`CompiledGraph::run_foreign`], in whatever form its language gives it.
pub trait ForeignArgument {
    /// The input or output that it is. Without a name, its position says.
    fn name(&self) -> Option<Cow<'_, str>>;
    /// The memory.
    fn array(&self) -> Result<ForeignArray<'_>>;
}

impl ForeignArray<'_> {
    /// The addresses of the element at the corner of `needs`, if the array covers that box. An error says that the
    /// plan does `verb` to the array, which is its `role`.
    #[inline(always)]
    pub fn corner(
        &self,
        needs: &Domain,
        role: &'static str,
        verb: &'static str,
    ) -> Result<(u64, Option<u64>)> {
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
        Error::NotCovered { role, covers: covers.into(), verb, needs: needs.clone() }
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
    pub unsafe fn read(&self, (address, imaginary): (u64, Option<u64>)) -> Complex64 {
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

    /// The part on the box of `port`.
    ///
    /// # Safety
    /// An array with no axes must be null or readable.
    #[inline(always)]
    unsafe fn part(&self, port: &Port) -> Result<RawArray> {
        if self.rank == 0 && self.address != 0 {
            // SAFETY: by the caller's promise.
            let value = unsafe { self.read((self.address, self.imaginary)) };
            return Ok(match self.element {
                Element::Real => RawArray::scalar(value.re),
                Element::Complex => RawArray::scalar(value),
            });
        }
        let (first, imaginary) = self.corner(&port.field.domain, port.side.role(), port.side.verb())?;
        port.require_type(self.element, self.precision)?;
        let strides = self.strides.map(|stride| stride as isize);
        let strides = &strides[..self.rank];
        Ok(imaginary
            .map_or_else(|| RawArray::strided(first, strides), |im| RawArray::split(first, im, strides)))
    }
}

/// Puts the part of each of `arguments` where its port is in `parts`, which lists those of `side`.
///
/// # Safety
/// As for [`ForeignArray::part`].
#[inline(always)]
unsafe fn place(
    signature: &Signature,
    side: Side,
    arguments: &[impl ForeignArgument],
    parts: &mut [RawArray],
) -> Result<()> {
    let first = if side == Side::Input { 0 } else { signature.inputs };
    let mut is_given: SmallVec<[bool; 32]> = smallvec![false; parts.len()];
    for (at, argument) in arguments.iter().enumerate() {
        let position = argument.name().map_or(Ok(first + at), |name| signature.position(side, &name))?;
        let port = &signature.ports[position];
        if std::mem::replace(&mut is_given[position - first], true) {
            return Err(signature.given_twice(port));
        }
        // SAFETY: by the caller's promise.
        let part = argument.array().and_then(|array| unsafe { array.part(port) });
        parts[position - first] = part.map_err(|error| signature.blame(position, error))?;
    }
    Ok(())
}

impl CompiledGraph {
    /// [`run_raw`](Self::run_raw), or with a `stream` [`run_on_device`](Self::run_on_device), on arrays that have
    /// the graph's types and cover its boxes. The rest, such as ghost cells, is neither read nor written.
    ///
    /// # Safety
    /// Each array must be the memory that it says, and keep the rules of that function.
    pub unsafe fn run_foreign<A: ForeignArgument>(
        &self,
        inputs: &[A],
        outputs: &[A],
        stream: Option<Stream>,
    ) -> Result<()> {
        let signature = &self.0.signature;
        signature.require_counts(inputs.len(), outputs.len())?;
        let mut parts: SmallVec<[RawArray; 8]> = SmallVec::new();
        parts.resize(signature.ports.len(), RawArray::dense(0));
        let (from, to) = parts.split_at_mut(inputs.len());
        // SAFETY: by the caller's promise, and each part has been checked against its port.
        unsafe {
            place(signature, Side::Input, inputs, from)?;
            place(signature, Side::Output, outputs, to)?;
            match stream {
                None => self.run_raw(from, to),
                Some(stream) => self.run_on_device(from, to, stream),
            }
        }
    }
}
