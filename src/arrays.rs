//! The arrays of one call, apart from how the caller gave them. Making these takes no allocation.

use crate::signature::Port;
use crate::{Complex64, Error, Number, Precision, Result};
use fftx_core::element::Element;
use fftx_core::geometry::MAX_RANK;
use ndarray::{ArrayBase, Dimension, RawData};
use smallvec::SmallVec;

/// What generated code assumes of an array. Calls whose arrays have equal forms run the same program.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Form {
    /// In elements, or in reals if it is split. They are 0 on an axis of one point, and past the last axis.
    pub strides: [isize; MAX_RANK],
    /// Whether the real and imaginary parts are two arrays.
    pub is_split: bool,
    /// For an input, the number of the output that starts at the same address.
    pub output: Option<u16>,
}

impl PartialEq for Form {
    /// The strides are compared one by one. They have just been stored so, and a wider load would wait for the stores.
    #[inline]
    fn eq(&self, Self { strides, is_split, output }: &Self) -> bool {
        self.strides.iter().zip(strides).all(|(own, other)| own == other)
            && (self.is_split, self.output) == (*is_split, *output)
    }
}

impl Form {
    /// The bytes from the lowest address to the first element, which reversed axes make positive.
    #[inline(always)]
    fn origin(&self, port: &Port) -> usize {
        let back = |axis: usize| self.strides[axis].min(0).unsigned_abs() * (port.padded_extents[axis] - 1);
        (0..MAX_RANK).fold(0, |all, axis| all + back(axis)) * port.item_bytes(self.is_split)
    }
}

/// An array that has the extents of its port's box.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub form: Form,
    /// The lowest address of the array, and that of its imaginary parts if it is split.
    pub lowest: [usize; 2],
}

impl Placed {
    /// The array whose element at the box's corner is at the address `first`.
    #[inline(always)]
    pub fn new(port: &Port, first: usize, imaginary: Option<usize>, strides: &[isize]) -> Self {
        let mut form = Form { is_split: imaginary.is_some(), ..Form::default() };
        for ((slot, &stride), &extent) in form.strides.iter_mut().zip(strides).zip(&port.padded_extents) {
            *slot = if extent > 1 { stride } else { 0 };
        }
        let bytes = form.origin(port);
        Self { form, lowest: [first, imaginary.unwrap_or(first)].map(|first| first.wrapping_sub(bytes)) }
    }

    /// The array of a view, which must have the extents of the box. Its type is not checked.
    #[inline]
    pub fn of_view<Data: RawData, Shape: Dimension>(
        port: &Port,
        view: &ArrayBase<Data, Shape>,
    ) -> Result<Self> {
        port.require_shape(view.shape())?;
        Ok(Self::new(port, view.as_ptr().expose_provenance(), None, view.strides()))
    }

    /// The complex array whose parts are two real views. Their type is not checked.
    pub fn of_parts<Data: RawData, Shape: Dimension>(
        port: &Port,
        [re, im]: [&ArrayBase<Data, Shape>; 2],
    ) -> Result<Self> {
        if Self::of_view(port, re)?.form != Self::of_view(port, im)?.form {
            return Err(port.refuse(format_args!(
                "has real parts with the strides {:?} and imaginary parts with {:?}, but they must be equal",
                re.strides(),
                im.strides()
            )));
        }
        let [first, imaginary] = [re, im].map(|part| part.as_ptr().expose_provenance());
        Ok(Self::new(port, first, Some(imaginary), re.strides()))
    }

    /// The array of `port` that starts with the real `view`, which is the memory of the array of `complex`: its box
    /// with the contiguous axis doubled. The type is not checked.
    pub fn of_padded<Data: RawData, Shape: Dimension>(
        port: &Port,
        complex: &Port,
        view: &ArrayBase<Data, Shape>,
    ) -> Result<Self> {
        let (shape, strides, pairs) = (view.shape(), view.strides(), complex.extents());
        let is_doubled_on = |padded: usize| {
            shape.len() == pairs.len()
                && (0..pairs.len()).all(|axis| shape[axis] == pairs[axis] << usize::from(axis == padded))
        };
        let holds_port = shape.iter().zip(port.extents()).all(|(held, needed)| held >= needed);
        let Some(padded) = (0..pairs.len()).find(|&axis| holds_port && is_doubled_on(axis)) else {
            return Err(port.refuse(format_args!(
                "has shape {shape:?}, but a padded array has the shape of the complex box, {pairs:?}, with one axis \
                 doubled, and holds the real box"
            )));
        };
        let is_odd = |axis: usize| axis != padded && shape[axis] > 1 && strides[axis] % 2 != 0;
        if strides[padded] != 1 || (0..shape.len()).any(is_odd) {
            return Err(port.refuse(format_args!(
                "has the strides {strides:?}, but a padded array needs 1 on axis {padded} and even ones elsewhere"
            )));
        }
        let parts = port.field.element.parts() as isize;
        let strides: SmallVec<[isize; MAX_RANK]> =
            (0..shape.len()).map(|axis| if axis == padded { 1 } else { strides[axis] / parts }).collect();
        Ok(Self::new(port, view.as_ptr().expose_provenance(), None, &strides))
    }

    /// The addresses that generated code takes for it.
    #[inline]
    pub fn addresses(&self) -> &[usize] {
        &self.lowest[..1 + usize::from(self.form.is_split)]
    }

    /// The addresses of the element at the corner of the box of `port`, which must be the array's own.
    pub fn first(&self, port: &Port) -> [usize; 2] {
        self.lowest.map(|lowest| lowest.wrapping_add(self.form.origin(port)))
    }

    /// The same input, which starts where the output with this number does.
    #[inline]
    pub fn shared_with(mut self, output: usize) -> Self {
        self.form.output = Some(output as u16);
        self
    }
}

/// The bytes of a run-time scalar, in its graph's precision.
pub type ScalarBytes = [u64; 2];

/// One input or output of a call.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Array(Placed),
    /// An input of one point, which is in the host's memory wherever the arrays are.
    Scalar(ScalarBytes),
}

impl Argument {
    /// `value` as the input of `port`.
    pub fn scalar(port: &Port, value: Complex64, element: Element) -> Result<Self> {
        let invalid = |fault: String| Err(Error::Invalid(format!("the scalar {fault}")));
        let is_too_complex = element == Element::Complex && port.field.element == Element::Real;
        if port.padded_extents != [1; MAX_RANK] || is_too_complex {
            return invalid(format!("is one {element} value, but the plan reads {}", port.field));
        }
        if port.precision == Precision::Double {
            return Ok(Self::Scalar(bytemuck::cast(value)));
        }
        let narrow = crate::Complex32::from_complex(value);
        if value.is_finite() && !narrow.is_finite() {
            return invalid(format!("reaches {:e}, which is too large for single precision", value.norm()));
        }
        if value != Complex64::ZERO && narrow.l1_norm() < f32::MIN_POSITIVE {
            return invalid(format!(
                "is {:e} in size, which is too small for single precision",
                value.norm()
            ));
        }
        Ok(Self::Scalar([bytemuck::cast(narrow), 0]))
    }
}

/// The arrays of a call, as back ends take them.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    /// The form of each input, and then of each output.
    pub forms: &'a [Form],
    /// The lowest addresses of the inputs, of which a split array has two. Any further ones are ignored.
    pub inputs: &'a [usize],
    /// The same of the outputs.
    pub outputs: &'a [usize],
}

impl Operands<'_> {
    /// Calls `body` on `arguments`, of which the first `inputs` are inputs.
    pub fn with<T>(arguments: &[Argument], inputs: usize, body: impl FnOnce(Operands<'_>) -> T) -> T {
        let (mut forms, mut addresses) = (SmallVec::<[Form; 8]>::new(), SmallVec::<[usize; 16]>::new());
        let mut input_addresses = 0;
        for (position, argument) in arguments.iter().enumerate() {
            if position == inputs {
                input_addresses = addresses.len();
            }
            match argument {
                Argument::Array(placed) => {
                    forms.push(placed.form);
                    placed.addresses().iter().for_each(|&address| addresses.push(address));
                }
                Argument::Scalar(bytes) => {
                    forms.push(Form::default());
                    addresses.push(bytes.as_ptr().expose_provenance());
                }
            }
        }
        let (inputs, outputs) = addresses.split_at(input_addresses);
        body(Operands { forms: &forms, inputs, outputs })
    }
}
