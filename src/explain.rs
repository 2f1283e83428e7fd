//! What the compiler makes of a plan, level by level.

use crate::generator::Compiler;
use crate::{Context, Counts, Graph, Number, Plan, Result};
use fftx_plan::Lowered;
use fftx_plan::problem::Network;
use fftx_plan::promote::promote;
use std::fmt;
use std::time::{Duration, Instant};

/// Every level of a plan, for dense row-major arrays. It prints them in turn.
#[derive(Debug)]
pub struct Explanation {
    graph: String,
    notes: Vec<String>,
    network: Network,
    lowered: Lowered,
    planning: Duration,
}

/// Runs the same pipeline as [`compile`](crate::compile), but prepares no symbol and reserves no scratch.
pub fn explain<const D: usize, In: Number, Out: Number>(
    context: &Context,
    plan: &Plan<D, In, Out>,
) -> Result<Explanation> {
    explain_graph(context, plan.graph())
}

/// [`explain`] for a graph.
pub fn explain_graph(context: &Context, graph: &Graph) -> Result<Explanation> {
    graph.check_outputs()?;
    let Compiler { host, cuda } = Compiler::new(context)?;
    let promoted = promote(graph, &host)?;
    let processor = cuda.as_ref().map_or(host.route.processor(), |cuda| cuda.gpu.processor);
    let (start, chooser) = (Instant::now(), context.chooser(processor.computing(graph.precision()))?);
    let lowered = fftx_plan::lower(&promoted.network, &promoted.network.dense(), chooser)?;
    let program = lowered.program.clone();
    match cuda {
        Some(cuda) => drop(fftx_cuda::Code::generate(program, &cuda.gpu)?),
        None => drop(fftx_cpu::Code::generate(program, host.route)?),
    }
    Ok(Explanation {
        graph: graph.to_string(),
        notes: promoted.notes,
        network: promoted.network,
        lowered,
        planning: start.elapsed(),
    })
}

impl Explanation {
    /// The work and memory of a run.
    pub fn counts(&self) -> Counts {
        self.lowered.program.counts()
    }

    /// The time from the nonterminals to code that can run.
    pub fn planning_time(&self) -> Duration {
        self.planning
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "== Graph\n{}\n== Nonterminals", self.graph)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        writeln!(f, "{}\n== Rule tree", self.network)?;
        let mut applications = self.lowered.formulas.iter().flat_map(|fused| &fused.applications);
        applications.try_for_each(|application| write!(f, "{}", application.tree))?;
        writeln!(f, "\n== SPL")?;
        self.lowered.formulas.iter().try_for_each(|fused| write!(f, "{fused}"))?;
        writeln!(f, "\n== Σ-SPL")?;
        self.lowered.nests.iter().try_for_each(|nest| write!(f, "{nest}"))?;
        write!(
            f,
            "\n== Kernel IR, with its bounds verified\n{}\n== Counts\n{}",
            *self.lowered.program,
            self.counts()
        )
    }
}
