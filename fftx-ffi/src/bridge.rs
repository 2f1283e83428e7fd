//! The cxx bridge under `include/fftx.hpp`. It shares the plain structs of the C header.
//!
//! No `String`, `str` or `Vec` crosses it: their layouts belong to one Rust compiler, so exporting cxx's functions for
//! them would break a program that links a second bridge.

use crate::calls::Message;
use crate::calls::builder::{Builder, new_builder};
use crate::calls::compiled::{Compiled, compile};
use crate::calls::context::{Context, new_context};
use crate::calls::files::{
    codegen, export_context, export_spl, forget_spl, import_library, import_spl, load_spl, read_spl,
    save_spl, write_spl,
};
use crate::calls::plan::{
    Plan, half_spectrum, inverse_kind, plan_convolve, plan_dft, plan_extract, plan_kernel, plan_resample,
    plan_zero_embed, round_trip, strided,
};
use crate::calls::poisson::{Poisson, Settings, new_poisson, new_settings};
use crate::failure::last_status;

macro_rules! plain {
    ($($type:ty = $name:literal,)*) => {$(
        // SAFETY: the struct is `repr(C)`, and the C++ one of this name has the same fields.
        unsafe impl cxx::ExternType for $type {
            type Id = cxx::type_id!($name);
            type Kind = cxx::kind::Trivial;
        }
    )*};
}

plain! {
    crate::array::Array = "fftx_array",
    crate::calls::builder::Entry = "fftx_entry",
    crate::calls::compiled::Counts = "fftx_counts",
    crate::calls::files::CodeOptions = "fftx_code_options",
    crate::calls::port::Port = "fftx_port",
    crate::grid::Grid = "fftx_box",
    crate::source::Sink = "fftx::detail::sink",
    crate::source::Source = "fftx_source",
}

#[cxx::bridge(namespace = "fftx::bridge")]
mod ffi {
    #[namespace = ""]
    extern "C++" {
        include!(<fftx.h>);

        #[cxx_name = "fftx_array"]
        type Array = crate::array::Array;
        #[cxx_name = "fftx_entry"]
        type Entry = crate::calls::builder::Entry;
        #[cxx_name = "fftx_counts"]
        type Counts = crate::calls::compiled::Counts;
        #[cxx_name = "fftx_code_options"]
        type CodeOptions = crate::calls::files::CodeOptions;
        #[cxx_name = "fftx_port"]
        type Port = crate::calls::port::Port;
        #[cxx_name = "fftx_box"]
        type Grid = crate::grid::Grid;
        #[cxx_name = "fftx_source"]
        type Source = crate::source::Source;
    }

    #[namespace = "fftx::detail"]
    extern "C++" {
        include!(<fftx/sink.hpp>);

        #[cxx_name = "sink"]
        type Sink = crate::source::Sink;
    }

    extern "Rust" {
        type Message;

        fn text(&self) -> *const c_char;
        fn last_status() -> i32;
    }

    extern "Rust" {
        type Context;

        fn new_context() -> Box<Context>;
        fn copy(&self) -> Box<Context>;
        fn set_threads(&mut self, threads: i32) -> Result<()>;
        fn set_route(&mut self, route: &[u8]) -> Result<()>;
        fn set_device(&mut self, device: &[u8]) -> Result<()>;
        fn set_cuda(&mut self, ordinal: i32) -> Result<()>;
        fn set_random_costs(&mut self, seed: i64, spread: f64) -> Result<()>;
    }

    extern "Rust" {
        type Plan;

        fn half_spectrum(transform: &Grid, axis: i32) -> Result<Grid>;
        fn strided(part: &Grid, stride: &[i64]) -> Result<Grid>;
        fn inverse_kind(kind: i32) -> Result<i32>;
        fn round_trip(kind: i32, points: i64) -> Result<f64>;

        fn plan_dft(
            input_type: i32,
            output_type: i32,
            kinds: &[i32],
            input: &Grid,
            output: &Grid,
            transform: &Grid,
        ) -> Result<Box<Plan>>;
        fn plan_kernel(number: i32, symbol: &Source, domain: &Grid, divisor: f64) -> Result<Box<Plan>>;
        fn plan_zero_embed(number: i32, input: &Grid, output: &Grid) -> Result<Box<Plan>>;
        fn plan_extract(number: i32, input: &Grid, part: &Grid, stride: &[i64]) -> Result<Box<Plan>>;
        fn plan_resample(number: i32, input: &Grid, output: &Grid, shift: &[f64]) -> Result<Box<Plan>>;
        fn plan_convolve(
            number: i32,
            parities: &[i32],
            is_separable: bool,
            terms: i32,
            values: &Source,
            input: &Grid,
            output: &Grid,
        ) -> Result<Box<Plan>>;

        fn then(&self, next: &Plan) -> Result<Box<Plan>>;
        fn single(&self) -> Box<Plan>;
        fn explain(&self, context: &Context) -> Result<Box<Message>>;
        fn port_count(&self, side: i32) -> Result<i32>;
        fn port(&self, side: i32, index: i32) -> Result<Port>;
        fn check(&self, rank: i32, input_type: i32, output_type: i32) -> Result<()>;
    }

    extern "Rust" {
        type Builder;

        fn new_builder(rank: i32) -> Result<Box<Builder>>;
        fn input(&self, name: &[u8], number: i32, domain: &Grid) -> Result<i64>;
        fn axis_input(&self, name: &[u8], number: i32, domain: &Grid, axis: i32) -> Result<i64>;
        fn scalar(&self, name: &[u8], number: i32) -> Result<i64>;
        fn constant(&self, number: i32, re: f64, im: f64) -> Result<i64>;
        fn table(&self, domain: &Grid, values: &Source) -> Result<i64>;
        fn axis_table(&self, domain: &Grid, axis: i32, values: &Source) -> Result<i64>;
        fn coordinate(&self, domain: &Grid, axis: i32) -> Result<i64>;
        fn wavenumber(&self, spectrum: &Grid, transform: &Grid, axis: i32) -> Result<i64>;
        fn apply(&self, plan: &Plan, value: i64) -> Result<i64>;
        fn broadcast(&self, value: i64, domain: &Grid) -> Result<i64>;
        fn function(&self, function: i32, operands: &[i64]) -> Result<i64>;
        fn matrix(&self, entries: &[Entry], x: &[i64], rows: &mut [i64]) -> Result<()>;
        fn output(&self, name: &[u8], value: i64) -> Result<()>;
        fn finish(&self) -> Result<Box<Plan>>;
    }

    extern "Rust" {
        type Compiled;

        fn compile(context: &Context, plan: &Plan) -> Result<Box<Compiled>>;
        fn recompile(&self, plan: &Plan) -> Result<Box<Compiled>>;
        unsafe fn run(
            &self,
            inputs: &[Array],
            outputs: &[Array],
            on_device: bool,
            stream: usize,
        ) -> Result<()>;
        fn backend(&self) -> Box<Message>;
        fn counts(&self) -> Counts;
        fn port_count(&self, side: i32) -> Result<i32>;
        fn port(&self, side: i32, index: i32) -> Result<Port>;
        fn check(&self, rank: i32, input_type: i32, output_type: i32) -> Result<()>;
    }

    extern "Rust" {
        fn export_spl(context: &Context, plan: &Plan, sink: &Sink, name: &[u8]) -> Result<()>;
        fn export_context(name: &[u8]) -> Box<Context>;
        fn write_spl(plan: &Plan, sink: &Sink, name: &[u8]) -> Result<()>;
        fn save_spl(plan: &Plan, path: &[u8], name: &[u8]) -> Result<()>;
        fn forget_spl(name: &[u8]) -> bool;
        fn load_spl(path: &[u8]) -> Result<Box<Plan>>;
        fn read_spl(bytes: &[u8]) -> Result<Box<Plan>>;
        fn import_spl(context: &Context, name: &[u8]) -> Result<Box<Compiled>>;
        unsafe fn import_library(context: &Context, path: &[u8], name: &[u8]) -> Result<Box<Compiled>>;
        fn codegen(
            context: &Context,
            plan: &Plan,
            name: &[u8],
            options: &CodeOptions,
            folder: &[u8],
        ) -> Result<()>;
    }

    extern "Rust" {
        type Settings;

        fn new_settings() -> Box<Settings>;
        fn set_spacing(&mut self, spacing: &[f64; 3]) -> Result<()>;
        fn set_green(&mut self, name: &[u8]) -> Result<()>;
        fn set_units(&mut self, name: &[u8]) -> Result<()>;
    }

    extern "Rust" {
        type Poisson;

        fn new_poisson(context: &Context, grid: &Grid, settings: &Settings) -> Result<Box<Poisson>>;
        unsafe fn solve(&self, rho: &Array, phi: &Array, on_device: bool, stream: usize) -> Result<()>;
        fn green(&self) -> Box<Message>;
        fn backend(&self) -> Box<Message>;
        fn threads(&self) -> i32;
    }
}
