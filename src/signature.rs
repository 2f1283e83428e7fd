//! The names and types of a compiled graph's arrays, and the checks of the caller's arrays against them.

use crate::arrays::{Form, Placed};
use crate::{Error, Graph, Precision, Result};
use fftx_core::element::Element;
use fftx_core::geometry::{Domain, MAX_RANK};
use fftx_core::graph::Field;
use fftx_core::layout::{Arrays, Layout};
use ndarray::{ArrayBase, Dimension, RawData, Slice};

/// Whether an array is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
}

impl Side {
    pub fn role(self) -> &'static str {
        if self == Self::Input { "input" } else { "output" }
    }

    pub fn verb(self) -> &'static str {
        if self == Self::Input { "reads" } else { "writes" }
    }
}

/// One input or output.
pub struct Port {
    pub name: String,
    pub field: Field,
    pub side: Side,
    pub precision: Precision,
    /// The extents of the box, and 1 past its last axis.
    pub padded_extents: [usize; MAX_RANK],
}

impl Port {
    fn new(side: Side, precision: Precision, (name, field): (&str, &Field)) -> Self {
        let extents = field.domain.extents();
        let padded_extents = std::array::from_fn(|axis| extents.get(axis).copied().unwrap_or(1));
        Self { name: name.into(), field: field.clone(), side, precision, padded_extents }
    }

    #[inline]
    pub fn extents(&self) -> &[usize] {
        &self.padded_extents[..self.field.domain.lo.len()]
    }

    /// The strides of a dense row-major array.
    pub fn dense_strides(&self) -> [isize; MAX_RANK] {
        std::array::from_fn(|axis| self.padded_extents[axis + 1..].iter().product::<usize>() as isize)
    }

    /// The bytes of an element, or of one of its parts if they are split.
    #[inline]
    pub fn item_bytes(&self, is_split: bool) -> usize {
        self.precision.bytes() << usize::from(self.field.element == Element::Complex && !is_split)
    }

    /// The error that says `fault` of the array.
    #[cold]
    pub fn refuse(&self, fault: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("{} array {fault}", self.side.role()))
    }

    /// Checks the type of an array's elements.
    #[inline]
    pub fn require_type(&self, element: Element, precision: Precision) -> Result<()> {
        if (element, precision) == (self.field.element, self.precision) {
            return Ok(());
        }
        Err(self.refuse(format_args!(
            "holds {}, but the plan {} {}",
            type_name(element, precision),
            self.side.verb(),
            type_name(self.field.element, self.precision)
        )))
    }

    /// Checks that an array of this shape is the box, as it must be when its place is not given.
    #[inline]
    pub fn require_shape(&self, shape: &[usize]) -> Result<()> {
        if shape.len() == self.field.domain.lo.len()
            && shape.iter().zip(&self.padded_extents).all(|(a, b)| a == b)
        {
            return Ok(());
        }
        Err(self.wrong_shape(shape))
    }

    #[cold]
    fn wrong_shape(&self, shape: &[usize]) -> Error {
        let (verb, domain, extents) = (self.side.verb(), &self.field.domain, self.extents());
        self.refuse(format_args!("has shape {shape:?}, but the plan {verb} {domain}, of shape {extents:?}"))
    }

    /// The part of `array`, whose first element is at `lo`, that lies on the box.
    pub fn part<Data: RawData, Shape: Dimension>(
        &self,
        mut array: ArrayBase<Data, Shape>,
        lo: &[i64],
    ) -> Result<ArrayBase<Data, Shape>> {
        let (needs, rank) = (&self.field.domain, self.field.domain.rank());
        if array.ndim() != rank {
            return Err(self.refuse(format_args!("has {} axes, but the plan has {rank}", array.ndim())));
        }
        if lo.len() != rank {
            return Err(self.refuse(format_args!("has {rank} axes, but its origin has {}", lo.len())));
        }
        let is_covered = |axis: usize| {
            lo[axis] <= needs.lo[axis] && needs.hi[axis].abs_diff(lo[axis]) < array.shape()[axis] as u64
        };
        if !(0..rank).all(is_covered) {
            return Err(Error::NotCovered {
                role: self.side.role().into(),
                covers: Domain::at(lo, array.shape()).into(),
                verb: self.side.verb(),
                needs: needs.clone(),
            });
        }
        array.slice_each_axis_inplace(|description| {
            let axis = description.axis.index();
            Slice::from((needs.lo[axis] - lo[axis]) as usize..=(needs.hi[axis] - lo[axis]) as usize)
        });
        Ok(array)
    }

    fn layout(&self, form: &Form) -> Layout {
        if form.is_split {
            Layout::split(self.extents(), &form.strides)
        } else {
            Layout::strided(self.field.element, self.extents(), &form.strides)
        }
    }
}

fn type_name(element: Element, precision: Precision) -> &'static str {
    match (element, precision) {
        (Element::Real, Precision::Double) => "f64",
        (Element::Real, Precision::Single) => "f32",
        (Element::Complex, Precision::Double) => "Complex64",
        (Element::Complex, Precision::Single) => "Complex32",
    }
}

/// All that a call has to know of a graph.
pub struct Signature {
    /// The inputs, and then the outputs. A call lists its arrays in this order.
    pub ports: Vec<Port>,
    /// How many of them are inputs.
    pub inputs: usize,
    pub precision: Precision,
    /// The forms of dense row-major arrays.
    pub dense: Vec<Form>,
}

impl Signature {
    pub fn of(graph: &Graph) -> Self {
        Self::new(graph.precision(), graph.inputs(), graph.outputs())
    }

    pub fn new<'a>(
        precision: Precision,
        inputs: impl Iterator<Item = (&'a str, &'a Field)>,
        outputs: impl Iterator<Item = (&'a str, &'a Field)>,
    ) -> Self {
        let mut ports: Vec<Port> = inputs.map(|end| Port::new(Side::Input, precision, end)).collect();
        let inputs = ports.len();
        ports.extend(outputs.map(|end| Port::new(Side::Output, precision, end)));
        let dense = ports.iter().map(|port| Placed::new(port, 0, None, &port.dense_strides()).form).collect();
        Self { ports, inputs, precision, dense }
    }

    pub fn side(&self, side: Side) -> &[Port] {
        if side == Side::Input { &self.ports[..self.inputs] } else { &self.ports[self.inputs..] }
    }

    /// The position in [`ports`](Self::ports) of the input or output of this name.
    pub fn position(&self, side: Side, name: &str) -> Result<usize> {
        let position = self.ports.iter().position(|port| port.side == side && port.name == name);
        position.ok_or_else(|| self.refuse(format_args!("there is no {} named {name:?}", side.role())))
    }

    /// Checks that a call has as many inputs and outputs as the graph.
    #[inline]
    pub fn require_counts(&self, inputs: usize, outputs: usize) -> Result<()> {
        if inputs == self.inputs && outputs == self.ports.len() - inputs {
            return Ok(());
        }
        Err(self.refuse(format_args!("the call has {inputs} inputs and {outputs} outputs")))
    }

    /// The error for a call that has two arrays for `port`.
    pub fn given_twice(&self, port: &Port) -> Error {
        self.refuse(format_args!("the {} {:?} is given twice", port.side.role(), port.name))
    }

    /// The error that says `fault`, and lists the graph's names.
    #[cold]
    pub fn refuse(&self, fault: impl std::fmt::Display) -> Error {
        let names = |side| self.side(side).iter().map(|port| &port.name).collect::<Vec<_>>();
        Error::Invalid(format!(
            "{fault}; the graph takes {:?} and gives {:?}",
            names(Side::Input),
            names(Side::Output)
        ))
    }

    /// `error`, which is about the array at `position`, with its name.
    #[cold]
    pub fn blame(&self, position: usize, error: Error) -> Error {
        self.refuse(format_args!("{:?}: {error}", self.ports[position].name))
    }

    /// What the compiler is told of arrays with these forms. Strides that make an output's elements meet are refused.
    pub fn arrays(&self, forms: &[Form]) -> Result<Arrays> {
        let mut inputs: Vec<Layout> =
            self.ports.iter().zip(forms).map(|(port, form)| port.layout(form)).collect();
        if let Some(at) = (self.inputs..inputs.len()).find(|&at| inputs[at].may_alias()) {
            let (port, strides) = (&self.ports[at], &forms[at].strides[..inputs[at].extents.len()]);
            return Err(self
                .blame(at, port.refuse(format_args!("has strides, {strides:?}, that make elements meet"))));
        }
        let in_place = forms.iter().enumerate().filter_map(|(at, form)| Some([at, form.output?.into()]));
        Ok(Arrays { outputs: inputs.split_off(self.inputs), inputs, in_place: in_place.collect() })
    }
}
