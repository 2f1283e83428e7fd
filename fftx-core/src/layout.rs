//! Where the elements of an array lie in memory.

use crate::element::Element;

/// The extents, strides and element type of an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The type of the elements.
    pub element: Element,
    /// The number of points on each axis.
    pub extents: Vec<usize>,
    /// The distance between neighbours on each axis, in reals. It is 0 on an axis of one point.
    pub strides: Vec<i64>,
    /// The distance from a real part to its imaginary part, or `None` if each part has a real array of its own.
    pub part_stride: Option<usize>,
}

/// The layouts of the arrays of one call, in the graph's order.
///
/// Generated code numbers the inputs' addresses from 0, and the outputs' too. A split array takes two numbers: that
/// of its real parts, and the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrays {
    /// The inputs.
    pub inputs: Vec<Layout>,
    /// The outputs.
    pub outputs: Vec<Layout>,
    /// Each input and output whose first elements have the same address. No other array overlaps an output.
    pub in_place: Vec<[usize; 2]>,
}

impl Arrays {
    /// One input and one output that do not overlap.
    pub fn pair(input: Layout, output: Layout) -> Self {
        Self { inputs: vec![input], outputs: vec![output], in_place: Vec::new() }
    }
}

impl Layout {
    /// An array with these strides, counted in elements.
    pub fn strided(element: Element, extents: &[usize], strides: &[isize]) -> Self {
        let in_reals =
            |(&n, &stride): (&usize, &isize)| if n > 1 { stride as i64 * element.parts() as i64 } else { 0 };
        Self {
            element,
            extents: extents.to_vec(),
            strides: extents.iter().zip(strides).map(in_reals).collect(),
            part_stride: Some(1),
        }
    }

    /// Complex values whose parts are two real arrays with these strides.
    pub fn split(extents: &[usize], strides: &[isize]) -> Self {
        Self {
            element: Element::Complex,
            part_stride: None,
            ..Self::strided(Element::Real, extents, strides)
        }
    }

    /// How many addresses it takes to pass the array.
    pub fn addresses(&self) -> usize {
        if self.part_stride.is_some() { 1 } else { 2 }
    }

    /// The reals from the start of an element to its end, in one of its arrays.
    fn element_span(&self) -> usize {
        1 + self.part_stride.unwrap_or(0) * (self.element.parts() - 1)
    }

    /// A dense row-major array.
    pub fn dense(element: Element, extents: &[usize]) -> Self {
        let stride = |axis: usize| extents[axis + 1..].iter().product::<usize>() as isize;
        Self::strided(element, extents, &(0..extents.len()).map(stride).collect::<Vec<_>>())
    }

    fn reaches(&self) -> impl Iterator<Item = i64> {
        self.extents.iter().zip(&self.strides).map(|(&n, stride)| (n as i64 - 1) * stride)
    }

    /// The distance in reals from the lowest address to the first element, which reversed axes make positive.
    pub fn origin(&self) -> usize {
        self.reaches().map(|reach| (-reach).max(0) as usize).sum()
    }

    /// The number of reals from the lowest address to the end of the array.
    pub fn span(&self) -> usize {
        self.reaches().map(|reach| reach.unsigned_abs() as usize).sum::<usize>() + self.element_span()
    }

    /// The axes from the largest stride to the smallest, with axes of one point first.
    pub fn order(&self) -> Vec<usize> {
        let mut axes: Vec<usize> = (0..self.extents.len()).collect();
        axes.sort_by_key(|&axis| (self.strides[axis] != 0, -self.strides[axis].abs()));
        axes
    }

    /// Whether two elements could share an address, because some stride lies within the reach of the smaller ones.
    pub fn may_alias(&self) -> bool {
        let mut axes: Vec<_> = self
            .strides
            .iter()
            .map(|stride| stride.abs())
            .zip(&self.extents)
            .filter(|axis| *axis.1 > 1)
            .collect();
        axes.sort_unstable();
        axes.into_iter()
            .try_fold(0, |reach, (stride, &n)| (stride > reach).then(|| reach + stride * (n as i64 - 1)))
            .is_none()
    }

    /// Whether neighbours on `axis` are neighbours in memory, in either direction.
    pub fn is_contiguous(&self, axis: usize) -> bool {
        self.strides[axis].unsigned_abs() as usize
            == if self.part_stride == Some(1) { self.element.parts() } else { 1 }
    }
}
