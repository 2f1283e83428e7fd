//! Nonterminals as text, under the names that FFTX gives them.

use super::{
    Axis, Band, Direction, Expression, Line, Network, Port, Problem, Role, Term, Transform, Window, Wrap,
};
use fftx_core::element::Element;
use fftx_core::kind::Kind;
use fftx_core::stencil::Parity;
use itertools::Itertools;
use std::fmt;

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.start, self.end())
    }
}

impl Line {
    fn is_pruned(&self) -> bool {
        self.input.len < self.period() || self.output.len < self.length
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.period(), if self.wrap == Wrap::Negacyclic { " negacyclic" } else { "" })?;
        if self.is_pruned() { write!(f, " {}→{}", self.input, self.output) } else { Ok(()) }
    }
}

fn parity(parity: Parity) -> &'static str {
    match parity {
        Parity::Even => " even",
        Parity::Odd => " odd",
        Parity::None => "",
    }
}

fn axes<T>(axes: &[Axis<T>], details: impl Fn(&T) -> String) -> String {
    let text = |axis: &Axis<T>| match axis {
        Axis::Batch(extent) => format!("batch {extent}"),
        Axis::Line(line, own) => format!("{line}{}", details(own)),
    };
    axes.iter().map(text).join("; ")
}

fn transform_name(problem: &Transform) -> String {
    let word = |condition: bool, word: &'static str| if condition { word } else { "" };
    let is_dft = problem.lines().all(|(.., way)| way.kind.sign().is_some());
    [
        word(problem.lines().any(|(_, line, _)| line.is_pruned()), "Pruned"),
        word(problem.lines().all(|(.., way)| way.kind == Kind::Idft), "I"),
        word(problem.lines().count() > 1, "MD"),
        word(is_dft && problem.elements.contains(&Element::Real), "PR"),
        if is_dft { "DFT" } else { "Transform" },
    ]
    .concat()
}

fn direction(&Direction { kind, stride, mirror }: &Direction) -> String {
    let kind = if kind.sign().is_some() { String::new() } else { format!(" {kind:?}") };
    format!("{}{kind}{}", if stride > 1 { format!(" by {stride}") } else { String::new() }, parity(mirror))
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |&at: &usize| match &self.terms[at].0 {
            Term::Operand(number) => format!("x{number}"),
            Term::Constant([re, 0]) => f64::from_bits(*re).to_string(),
            Term::Constant([re, im]) => format!("{}{:+}i", f64::from_bits(*re), f64::from_bits(*im)),
            Term::Function(..) => format!("t{at}"),
        };
        for (at, (term, _)) in self.terms.iter().enumerate() {
            if let Term::Function(function, operands) = term {
                write!(f, "t{at} = {function:?}({}); ", operands.iter().map(name).join(", "))?;
            }
        }
        write!(f, "{}", self.results.iter().map(name).join(", "))
    }
}

impl Network {
    fn port_text(&self, port: &Port) -> String {
        let array = &self.arrays[port.array];
        let name = match array.role {
            Role::Input(number) => format!("input{number}"),
            Role::Output(number) => format!("output{number}"),
            Role::Table(number) => format!("table{number}"),
            Role::Between => format!("a{}", port.array),
        };
        let part = port.part.map_or("", |part| [".re", ".im"][part]);
        if port.spans == Port::whole(port.array, &array.extents).spans {
            return format!("{name}{part}");
        }
        let mut spans =
            port.spans.iter().map(|span| format!("{}+{}·({})", span.first, span.step, span.window));
        format!("{name}{part}[{}]", spans.join(", "))
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| {
            let [reads, writes] =
                step.ports.each_ref().map(|ports| ports.iter().map(|port| self.port_text(port)).join(", "));
            writeln!(f, "{writes} = {} of {reads}", step.problem)
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let real = if [0, 1].map(|side| self.element(side)) == [Element::Real; 2] { "R" } else { "" };
        match self {
            Self::Pointwise(problem) => {
                write!(f, "Pointwise({}; {})", problem.extents.iter().join("×"), problem.expression)
            }
            Self::Transform(problem) => {
                write!(f, "{}({})", transform_name(problem), axes(&problem.axes, direction))
            }
            Self::Toeplitz(problem) => {
                let band = |(axis, band): (usize, &Band)| {
                    if let Some(extent) = problem.batch.get(&axis) {
                        return format!("batch {extent}");
                    }
                    let period = band.period.map(|period| format!(" mod {period}")).unwrap_or_default();
                    format!("0..{}→{}{period}{}", band.inputs, band.output, parity(band.parity))
                };
                write!(
                    f,
                    "IOPrunedMD{real}Conv({}; {} symbol)",
                    problem.axes.iter().enumerate().map(band).join("; "),
                    problem.symbol
                )
            }
            Self::Convolution(problem) => {
                write!(f, "MD{real}Conv({})", axes(&problem.axes, |&own| parity(own).into()))
            }
        }
    }
}
