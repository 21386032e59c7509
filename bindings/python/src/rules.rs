//! `mlyn.Rules`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{narrow, raise};

/// A variant, with any of its rules changed. Rules that play the same are equal.
#[pyclass(module = "mlyn", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rules(pub mlyn::Rules);

/// Reads a `variant` argument: a name, or `Rules`.
pub fn rules_of(variant: &Bound<'_, PyAny>) -> PyResult<mlyn::Rules> {
    if let Ok(rules) = variant.cast::<Rules>() {
        return Ok(rules.get().0);
    }
    match variant.cast::<PyString>() {
        Ok(name) => mlyn::Rules::variant(&name.to_string_lossy()).map_err(raise),
        Err(_) => Err(PyTypeError::new_err(format!(
            "a variant is a name or mlyn.Rules, not {}",
            variant.get_type().name()?
        ))),
    }
}

impl Rules {
    /// The name of the variant that has exactly these rules.
    pub fn name(&self) -> Option<&'static str> {
        let found = mlyn::Rules::variants().find(|&(_, rules)| rules == self.0);
        found.map(|(name, _)| name)
    }

    /// A variant from which the switches lead to these rules.
    fn base(&self) -> &'static str {
        if self.0.moves_while_placing() {
            "lasker"
        } else {
            "nine"
        }
    }

    fn switches(&self) -> [(&'static str, bool); 3] {
        [
            ("flying", self.0.flying()),
            ("diagonals", self.0.diagonals()),
            ("no_return", self.0.no_return()),
        ]
    }
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (
        variant = mlyn::Rules::NINE, *, men = None, flying = None, diagonals = None, no_return = None
    ))]
    fn new(
        #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules,
        men: Option<i128>,
        flying: Option<bool>,
        diagonals: Option<bool>,
        no_return: Option<bool>,
    ) -> PyResult<Rules> {
        let men = men.map_or(Ok(variant.men()), |men| narrow("men", men))?;
        (variant.with_flying(flying.unwrap_or(variant.flying())))
            .with_diagonals(diagonals.unwrap_or(variant.diagonals()))
            .with_no_return(no_return.unwrap_or(variant.no_return()))
            .and_then(|rules| rules.with_men(men))
            .map(Rules)
            .map_err(raise)
    }

    /// How many men each side starts with.
    #[getter]
    fn men(&self) -> u8 {
        self.0.men()
    }

    /// Whether a side with three men may move to any empty point.
    #[getter]
    fn flying(&self) -> bool {
        self.0.flying()
    }

    /// Whether lines join the rings' corners.
    #[getter]
    fn diagonals(&self) -> bool {
        self.0.diagonals()
    }

    /// Whether a man that slid from one mill into another may not slide straight back.
    #[getter]
    fn no_return(&self) -> bool {
        self.0.no_return()
    }

    /// Whether a side with men in hand may slide instead of placing.
    #[getter]
    fn moves_while_placing(&self) -> bool {
        self.0.moves_while_placing()
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((&'static str,), Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        keywords.set_item("men", self.0.men())?;
        for (name, on) in self.switches() {
            keywords.set_item(name, on)?;
        }
        Ok(((self.base(),), keywords))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    pub fn __repr__(&self) -> String {
        if let Some(name) = self.name() {
            return format!("Rules('{name}')");
        }
        let switches = (self.switches())
            .map(|(name, on)| format!("{name}={}", if on { "True" } else { "False" }));
        let (base, men) = (self.base(), self.0.men());
        format!("Rules('{base}', men={men}, {})", switches.join(", "))
    }
}
