//! The cases that a command line names.

use crate::case::Case;
use crate::cpu::{PsatdCase, Variant};
use crate::transform::TransformCase;
use std::str::FromStr;

/// A case of any table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selected {
    /// `hockney130`, `N` or `AxBxC`.
    Convolution(Case),
    /// `f32:` or `fortran:`, and a convolution.
    Variant(Variant, Case),
    /// A kind of transform, a colon and a shape.
    Transform(TransformCase),
    /// `psatd` or `psatd-resampled`, perhaps with a colon and extents.
    Psatd(PsatdCase),
}

impl FromStr for Selected {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with("psatd") {
            return text.parse().map(Self::Psatd);
        }
        let Some((prefix, rest)) = text.split_once(':') else { return text.parse().map(Self::Convolution) };
        match Variant::ALL.into_iter().find(|variant| variant.name() == prefix) {
            Some(variant) => Ok(Self::Variant(variant, Case { name: text.into(), ..rest.parse()? })),
            None => text.parse().map(Self::Transform),
        }
    }
}

/// The cases of each table, in order.
#[derive(Default)]
pub struct Selection {
    /// Those beside padded and pruned peers.
    pub convolutions: Vec<Case>,
    /// Those beside fftx itself.
    pub variants: Vec<(Variant, Case)>,
    /// Those beside one plan of the peer's.
    pub transforms: Vec<TransformCase>,
    /// Those beside 17 transforms and a mode loop.
    pub steps: Vec<PsatdCase>,
}

impl FromIterator<Selected> for Selection {
    fn from_iter<Cases: IntoIterator<Item = Selected>>(cases: Cases) -> Self {
        let mut selection = Self::default();
        for case in cases {
            match case {
                Selected::Convolution(case) => selection.convolutions.push(case),
                Selected::Variant(variant, case) => selection.variants.push((variant, case)),
                Selected::Transform(case) => selection.transforms.push(case),
                Selected::Psatd(case) => selection.steps.push(case),
            }
        }
        selection
    }
}
