//! Arrays of other languages, which carry their own boxes and types for the library to check.

use crate::arrays::{Form, Operands, Placed};
use crate::backend::Runtime;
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
        let (mut fits, mut offset) = (self.rank == needs.lo.len() && self.is_sound(), 0_i64);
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

    /// Whether it has an address, and imaginary parts only if it is complex.
    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.address != 0 && (self.imaginary.is_none() || self.element == Element::Complex)
    }

    #[cold]
    fn misfit(&self, needs: &Domain, role: &'static str, verb: &'static str) -> Error {
        if self.address == 0 {
            return Error::Invalid(format!("{role} array has a null pointer as its data"));
        }
        if !self.is_sound() {
            return Error::Invalid(format!("{role} array has imaginary parts, but its element type is real"));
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

    /// The addresses of the corner of the box of `port`, whose type the array must have.
    #[inline(always)]
    fn locate(&self, port: &Port) -> Result<Addresses> {
        let corner = self.corner(&port.field.domain, port.side.role(), port.side.verb())?;
        port.require_type(self.element, self.precision).map(|()| corner)
    }

    #[inline(always)]
    fn native_strides(&self) -> [isize; MAX_RANK] {
        std::array::from_fn(|axis| self.strides[axis] as isize)
    }

    /// The address of that corner, if the array is in one piece and has no name, and its box, type and strides fit.
    #[inline(always)]
    fn plain_start(&self, port: &Port) -> Option<u64> {
        let is_plain = self.name.is_none() && self.imaginary.is_none();
        let (first, _) = self.locate(port).ok()?;
        (is_plain && raw::check_strides(port, &self.native_strides()).is_ok()).then_some(first)
    }

    /// The part on the box of `port`.
    ///
    /// # Safety
    /// An array with no axes must be null or readable.
    unsafe fn part(&self, port: &Port) -> Result<RawArray> {
        if self.rank == 0 && self.is_sound() {
            // SAFETY: by the caller's promise.
            let value = unsafe { self.read((self.address, self.imaginary)) };
            return Ok(match self.element {
                Element::Real => RawArray::scalar(value.re),
                Element::Complex => RawArray::scalar(value),
            });
        }
        let ((first, imaginary), strides) = (self.locate(port)?, self.native_strides());
        let strides = &strides[..self.rank];
        Ok(imaginary
            .map_or_else(|| RawArray::strided(first, strides), |im| RawArray::split(first, im, strides)))
    }
}

/// Makes the commonest call, which needs no lists: one plain input and one plain output, in place or clearly apart.
/// Any other call, and any mistake, gives `None` and is left to the general checks.
///
/// # Safety
/// As for [`CompiledGraph::run_foreign`].
#[inline(always)]
unsafe fn run_pair(
    runtime: &Runtime,
    inputs: &[ForeignArray<'_>],
    outputs: &[ForeignArray<'_>],
) -> Option<Result<()>> {
    let Signature { ports, inputs: 1, .. } = &runtime.signature else { return None };
    let ([input], [output], [reads, writes]) = (inputs, outputs, &ports[..]) else { return None };
    let (start, output_start) = (input.plain_start(reads)?, output.plain_start(writes)?);
    // The arrays are built where they are used, since reading one back from a `Result` would stall the call.
    let from = Placed::new(reads, start as usize, None, &input.native_strides());
    let to = Placed::new(writes, output_start as usize, None, &output.native_strides());
    raw::check_address(reads, &from, 0, start, Space::Host).ok()?;
    raw::check_address(writes, &to, 0, output_start, Space::Host).ok()?;
    let is_in_place = start == output_start;
    if !is_in_place && !raw::are_ranges_apart([reads, writes], [&from, &to], [from.lowest[0], to.lowest[0]]) {
        return None;
    }
    let form = |form: &Form, output| Form {
        strides: std::array::from_fn(|axis| form.strides[axis]),
        is_split: false,
        output,
    };
    let forms = [form(&from.form, is_in_place.then_some(0)), form(&to.form, None)];
    // SAFETY: by the caller's promise and the checks just made.
    Some(unsafe {
        runtime.run(Operands { forms: &forms, inputs: &[from.lowest[0]], outputs: &[to.lowest[0]] })
    })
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
            // SAFETY: by the caller's promise.
            && let Some(outcome) = unsafe { run_pair(&self.0, inputs, outputs) }
        {
            return outcome;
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
