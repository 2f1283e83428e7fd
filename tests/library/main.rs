//! The library, through its public API.

mod addresses;
mod alone;
mod calls;
mod closed_forms;
mod counts;
mod direct;
mod graphs;
mod hockney;
mod in_place;
mod kinds;
mod layouts;
mod lengths;
mod misuse;
mod overhead;
mod plans;
mod processes;
mod random;
mod routes;
mod split;
mod symbols;
mod threads;
