//! The caller's functions: sources of values, and sinks of bytes.

use crate::array::Array;
use crate::constants::element_type;
use crate::failure::null;
use fftx::{Domain, Element, Error, ForeignArray, MAX_RANK, Result, untyped};
use std::ffi::{c_char, c_int, c_void};
use std::io;

/// Stores the value at `point` in `value[0]`, and its imaginary part in `value[1]` if it is complex. It returns 0,
/// or anything else to make the call fail with `FFTX_ERROR_CALLBACK`. It must not throw or jump out.
pub type Sampler =
    Option<unsafe extern "C" fn(user: *mut c_void, point: *const i64, value: *mut f64) -> c_int>;

/// Takes the next `size` bytes of a file. It returns 0, or anything else to make the call fail with `FFTX_ERROR_IO`.
/// It must not throw or jump out.
pub type Writer = Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const c_char, size: usize) -> c_int>;

/// The values of a symbol, a kernel or a table. They are sampled at once, on the calling thread, and the source is
/// not kept. `fftx_from_array` and `fftx_from_callback` make one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// An array of any type in the host's memory that covers the points, or null.
    array: *const Array,
    /// Used if `array` is null.
    callback: Sampler,
    user: *mut c_void,
    /// The `fftx_type` of the callback's values, which it gives as doubles in either precision.
    element_type: c_int,
}

impl Source {
    pub fn of_array(array: *const Array) -> Self {
        Self { array, callback: None, user: std::ptr::null_mut(), element_type: 0 }
    }

    pub fn of_callback(element_type: c_int, callback: Sampler, user: *mut c_void) -> Self {
        Self { array: std::ptr::null(), callback, user, element_type }
    }

    pub fn open(&self) -> Result<Box<dyn untyped::Source + '_>> {
        // SAFETY: the foreign caller who made the source vouches for an array that is not null.
        match (unsafe { self.array.as_ref() }, self.callback) {
            (Some(array), _) => {
                Ok(Box::new(Stored { array: array.foreign()?, corner: (0, None), lo: Vec::new() }))
            }
            (None, Some(function)) => {
                let element = element_type(self.element_type)?.0;
                Ok(Box::new(Called { function, user: self.user, element, role: "" }))
            }
            (None, None) => Err(null("the source's array or callback")),
        }
    }
}

struct Stored<'a> {
    array: ForeignArray<'a>,
    /// The addresses of the element at `lo`, which is the corner of the accepted box.
    corner: (u64, Option<u64>),
    lo: Vec<i64>,
}

impl untyped::Source for Stored<'_> {
    fn element(&self) -> Element {
        self.array.element
    }

    fn accept(&mut self, role: &'static str, domain: &Domain) -> Result<()> {
        (self.corner, self.lo) = (self.array.corner(domain, role, "reads")?, domain.lo.clone());
        Ok(())
    }

    fn fill(&mut self, first: &[i64], row: &mut [f64]) -> Result<()> {
        let Self { array, corner: (re, im), lo } = self;
        let step = |axis: usize| array.strides[axis].wrapping_mul(array.item_bytes() as i64);
        let mut offset: i64 = (0..lo.len()).map(|axis| (first[axis] - lo[axis]) * step(axis)).sum();
        for slot in row.chunks_exact_mut(array.element.parts()) {
            let at = (re.wrapping_add_signed(offset), im.map(|im| im.wrapping_add_signed(offset)));
            // SAFETY: the point lies in the accepted box, and so in the array that the caller vouches for.
            let value = unsafe { array.read(at) };
            slot.iter_mut().zip([value.re, value.im]).for_each(|(slot, part)| *slot = part);
            offset = offset.wrapping_add(step(lo.len() - 1));
        }
        Ok(())
    }
}

struct Called {
    function: unsafe extern "C" fn(*mut c_void, *const i64, *mut f64) -> c_int,
    user: *mut c_void,
    element: Element,
    role: &'static str,
}

impl untyped::Source for Called {
    fn element(&self) -> Element {
        self.element
    }

    fn accept(&mut self, role: &'static str, _: &Domain) -> Result<()> {
        self.role = role;
        Ok(())
    }

    fn fill(&mut self, first: &[i64], row: &mut [f64]) -> Result<()> {
        let mut point = [0; MAX_RANK];
        point[..first.len()].copy_from_slice(first);
        for slot in row.chunks_exact_mut(self.element.parts()) {
            // SAFETY: the caller vouches for the function, which gets a whole point and room for one element.
            let code = unsafe { (self.function)(self.user, point.as_ptr(), slot.as_mut_ptr()) };
            if code != 0 {
                let (role, point) = (self.role, fftx::tuple(&point[..first.len()]));
                return Err(Error::Callback(format!(
                    "the callback of the {role} returned {code} at {point}"
                )));
            }
            point[first.len() - 1] += 1;
        }
        Ok(())
    }
}

/// Where the bytes of a plan file go.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Sink {
    /// If it is null, the bytes are dropped.
    callback: Writer,
    user: *mut c_void,
}

impl Sink {
    pub fn new(callback: Writer, user: *mut c_void) -> Self {
        Self { callback, user }
    }

    pub fn open(self) -> impl io::Write {
        Stream { sink: self, code: 0 }
    }
}

struct Stream {
    sink: Sink,
    /// What the writer returned last. One that has failed is not called again.
    code: c_int,
}

impl io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let (0, Some(write)) = (self.code, self.sink.callback) {
            // SAFETY: the foreign caller who made the sink vouches for its function.
            self.code = unsafe { write(self.sink.user, bytes.as_ptr().cast(), bytes.len()) };
        }
        match self.code {
            0 => Ok(bytes.len()),
            code => Err(io::Error::other(format!("the writer returned {code}"))),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
