//! Arrays that are given by their addresses, and the checks that Rust's borrows make for views.

use crate::arrays::{Argument, Placed};
use crate::signature::{Port, Side, Signature};
use crate::{Complex64, Result, Scalar};
use fftx_core::element::Element;
use fftx_core::geometry::MAX_RANK;
use fftx_core::layout::Layout;
use smallvec::SmallVec;

/// The most elements from one end of an array to the other.
const MAX_REACH: usize = 1 << 48;

/// An array in the memory of the host or of a GPU, with the extents and the element type of a plan's input or output.
#[derive(Clone, Copy, Debug)]
pub struct RawArray(Description);

#[derive(Clone, Copy, Debug)]
enum Description {
    Array { first: u64, imaginary: Option<u64>, strides: Option<Strides> },
    Scalar(Complex64, Element),
}

/// The first strides of those that were given, and the number of all.
type Strides = ([isize; MAX_RANK], usize);

fn keep(strides: &[isize]) -> Strides {
    (std::array::from_fn(|axis| strides.get(axis).copied().unwrap_or(0)), strides.len())
}

impl RawArray {
    /// A dense row-major array that starts at this address.
    pub fn dense(address: u64) -> Self {
        Self(Description::Array { first: address, imaginary: None, strides: None })
    }

    /// An array whose element at the box's `lo` is at this address, with strides counted in elements.
    pub fn strided(address: u64, strides: &[isize]) -> Self {
        Self(Description::Array { first: address, imaginary: None, strides: Some(keep(strides)) })
    }

    /// A complex array whose parts at the box's `lo` are at these addresses, with strides counted in reals.
    pub fn split(re: u64, im: u64, strides: &[isize]) -> Self {
        Self(Description::Array { first: re, imaginary: Some(im), strides: Some(keep(strides)) })
    }

    /// An input of one point, by its value. It is narrowed for a graph in single precision.
    pub fn scalar<T: Scalar>(value: T) -> Self {
        Self(Description::Scalar(value.into(), T::ELEMENT))
    }

    fn first(&self) -> Option<(u64, Option<u64>)> {
        if let Description::Array { first, imaginary, .. } = self.0 { Some((first, imaginary)) } else { None }
    }

    #[inline(always)]
    fn argument(&self, port: &Port, space: Space) -> Result<Argument> {
        let (first, imaginary, strides) = match self.0 {
            Description::Array { first, imaginary, strides } => (first, imaginary, strides),
            Description::Scalar(..) if port.side == Side::Output => {
                return Err(port.refuse("is a scalar's value, but needs an address"));
            }
            Description::Scalar(value, element) => return Argument::scalar(port, value, element),
        };
        let rank = port.extents().len();
        let (strides, count) = strides.unwrap_or_else(|| (port.dense_strides(), rank));
        if count != rank {
            return Err(port.refuse(format_args!("has {count} strides, but the plan has {rank} axes")));
        }
        check_strides(port, &strides)?;
        if imaginary.is_some() && port.field.element == Element::Real {
            return Err(port.refuse("is split, but the plan's values are real"));
        }
        let placed = Placed::new(port, first as usize, imaginary.map(|first| first as usize), &strides);
        for (part, first) in [Some(first), imaginary].into_iter().flatten().enumerate() {
            check_address(port, &placed, part, first, space)?;
        }
        Ok(Argument::Array(placed))
    }
}

/// Checks that an array of `port` with these strides could fit in memory.
#[inline(always)]
pub fn check_strides(port: &Port, strides: &[isize; MAX_RANK]) -> Result<()> {
    if reach(port, strides) < MAX_REACH {
        return Ok(());
    }
    let strides = &strides[..port.extents().len()];
    Err(port.refuse(format_args!("has the strides {strides:?}, which reach past any memory")))
}

/// Checks the address `first`, from which this part of the array was placed.
#[inline(always)]
pub fn check_address(port: &Port, placed: &Placed, part: usize, first: u64, space: Space) -> Result<()> {
    let (lowest, alignment) =
        (placed.lowest[part], port.item_bytes(placed.form.is_split || space == Space::Host));
    let fits = (1..=first).contains(&(lowest as u64)) && lowest.checked_add(bytes(port, placed)).is_some();
    // The alignment is a power of two, and a division would cost as much as all the other checks.
    if fits && lowest & (alignment - 1) == 0 {
        return Ok(());
    }
    Err(port.refuse(format_args!(
        "is at {first:#x}, which is null, too near an end of memory, or not a multiple of {alignment} bytes"
    )))
}

/// Where raw arrays lie. A GPU loads a complex value at once, so it has to be aligned as a whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Host,
    Device,
}

/// The elements from an array's lowest to its highest.
#[inline(always)]
fn reach(port: &Port, strides: &[isize; MAX_RANK]) -> usize {
    let reach = |axis: usize| strides[axis].unsigned_abs().saturating_mul(port.padded_extents[axis] - 1);
    (0..MAX_RANK).fold(0, |all, axis| all.saturating_add(reach(axis)))
}

/// The bytes from an array's lowest address to its end.
#[inline(always)]
fn bytes(port: &Port, placed: &Placed) -> usize {
    (reach(port, &placed.form.strides) + 1) * port.item_bytes(placed.form.is_split)
}

/// Checks the arrays of a call, finds those that are in place, and passes them to `run`.
pub fn with_arguments(
    signature: &Signature,
    [inputs, outputs]: [&[RawArray]; 2],
    space: Space,
    run: impl FnOnce(&[Argument]) -> Result<()>,
) -> Result<()> {
    signature.require_counts(inputs.len(), outputs.len())?;
    let mut arguments = SmallVec::<[Argument; 8]>::new();
    for (at, (array, port)) in inputs.iter().chain(outputs).zip(&signature.ports).enumerate() {
        let mut argument = array.argument(port, space).map_err(|error| signature.blame(at, error))?;
        if let (Argument::Array(placed), Side::Input) = (&mut argument, port.side)
            && let Some(output) = outputs.iter().position(|output| output.first() == array.first())
        {
            *placed = placed.shared_with(output);
        }
        arguments.push(argument);
    }
    require_apart(signature, &arguments)?;
    run(&arguments)
}

/// Checks that no part of an output overlaps any other part of an array, except that of an input in its place.
fn require_apart(signature: &Signature, arguments: &[Argument]) -> Result<()> {
    let array = |at: usize| match &arguments[at] {
        Argument::Array(placed) => Some((at, placed)),
        Argument::Scalar(_) => None,
    };
    for (at, output) in (signature.inputs..arguments.len()).filter_map(array) {
        for (before, other) in (0..=at).filter_map(array) {
            let (ports, is_pair) = (
                [before, at].map(|at| &signature.ports[at]),
                other.form.output == Some((at - signature.inputs) as u16),
            );
            for (part, &start) in output.addresses().iter().enumerate() {
                let is_own = |other_part: usize| other_part == part && (is_pair || before == at);
                let mut parts = other.addresses().iter().enumerate().filter(|(part, _)| !is_own(*part));
                if parts.any(|(_, &lowest)| may_overlap(ports, [other, output], [lowest, start])) {
                    let [first, second] = ports.map(|port| (port.side.role(), &port.name));
                    return Err(signature.refuse(format_args!(
                        "the {} {:?} and the {} {:?} overlap: give the output memory of its own, or exactly the \
                         address of an input",
                        first.0, first.1, second.0, second.1
                    )));
                }
            }
        }
    }
    Ok(())
}

/// Whether one of two arrays with these lowest addresses ends before the other starts.
#[inline(always)]
pub fn are_ranges_apart(ports: [&Port; 2], arrays: [&Placed; 2], lowest: [usize; 2]) -> bool {
    lowest[0] + bytes(ports[0], arrays[0]) <= lowest[1] || lowest[1] + bytes(ports[1], arrays[1]) <= lowest[0]
}

/// Whether two arrays with these lowest addresses could share a byte. Arrays whose ranges meet are known to be apart
/// only if they have equal strides, as two components or two blocks of a larger array do.
fn may_overlap(ports: [&Port; 2], arrays: [&Placed; 2], lowest: [usize; 2]) -> bool {
    if are_ranges_apart(ports, arrays, lowest) {
        return false;
    }
    let [item, other_item] = [0, 1].map(|at| ports[at].item_bytes(arrays[at].form.is_split));
    if item != other_item || arrays[0].form.strides != arrays[1].form.strides {
        return true;
    }
    // Both lie in one array of bytes, which has an axis from one to the other, and an axis within an element.
    let extents = (0..MAX_RANK).map(|axis| ports[0].padded_extents[axis].max(ports[1].padded_extents[axis]));
    let strides = arrays[0].form.strides.iter().map(|stride| stride * item as isize);
    let extents: Vec<usize> = extents.chain([2, item]).collect();
    let strides: Vec<isize> = strides.chain([lowest[0].abs_diff(lowest[1]) as isize, 1]).collect();
    Layout::strided(Element::Real, &extents, &strides).may_alias()
}
