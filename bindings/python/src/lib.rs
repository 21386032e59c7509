//! `mlyn._native`: the compiled part of the Python package. `mlyn/_native.pyi` gives its types.

mod advice;
mod batch;
mod errors;
mod generate;
mod move_batch;
mod position;
mod rules;
mod search;
mod svg;
mod tablebase;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// Runs the `mlyn` command and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| mlyn::run_command(args))
}

/// The user's local data directory, if the system has one.
#[pyfunction]
fn data_directory() -> Option<PathBuf> {
    dirs::data_local_dir()
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let points: Vec<_> = mlyn::Point::all().map(|at| at.to_string()).collect();
    let variants: Vec<_> = mlyn::Rules::variants().map(|(name, _)| name).collect();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("POINTS", PyTuple::new(py, points)?)?;
    let rings = mlyn::Point::all().map(|at| mlyn::Notation::Rings.point_name(at));
    module.add("RING_POINTS", PyTuple::new(py, rings.collect::<Vec<_>>())?)?;
    let symmetries = mlyn::Symmetry::all().map(|symmetry| {
        let images = mlyn::Point::all().map(|at| symmetry.of_point(at).index());
        PyTuple::new(py, images.collect::<Vec<_>>())
    });
    let symmetries = symmetries.collect::<PyResult<Vec<_>>>()?;
    module.add("SYMMETRIES", PyTuple::new(py, symmetries)?)?;
    module.add("VARIANTS", PyTuple::new(py, variants)?)?;
    let switches = mlyn::Switch::ALL.iter().map(rules::keyword);
    module.add("SWITCHES", PyTuple::new(py, switches)?)?;
    module.add("UNKNOWN", batch::UNKNOWN)?;
    module.add_class::<rules::Rules>()?;
    module.add_class::<position::Position>()?;
    module.add_class::<tablebase::Tablebase>()?;
    module.add_function(wrap_pyfunction!(generate::generate, module)?)?;
    module.add_function(wrap_pyfunction!(data_directory, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
