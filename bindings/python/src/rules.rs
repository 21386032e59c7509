//! `mlyn.Rules`.

use mlyn::Switch;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{narrow, raise};

/// A variant, with any of its rules changed. Rules that play the same are equal.
///
/// The keywords are `mlyn.SWITCHES`. Each takes the words and numbers of the command's option, True
/// or False for on or off, or None to leave it as it is.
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

/// A switch's name as a Python keyword.
pub fn keyword(switch: &Switch) -> String {
    switch.name().replace('-', "_")
}

/// These rules with a keyword's value: a word, a number, or a `bool` for on or off.
fn with_value(rules: mlyn::Rules, name: &str, value: &Bound<'_, PyAny>) -> PyResult<mlyn::Rules> {
    let changed = if let Ok(on) = value.extract::<bool>() {
        rules.with_setting(name, if on { "on" } else { "off" })
    } else if let Ok(word) = value.cast::<PyString>() {
        rules.with_setting(name, &word.to_string_lossy())
    } else if let Ok(number) = value.extract::<i128>() {
        match name {
            // Its own refusal says more.
            "men" => rules.with_men(narrow(name, number)?),
            _ => rules.with_setting(name, &number.to_string()),
        }
    } else {
        return Err(PyTypeError::new_err(format!(
            "{name} is a bool, an int or a str, not {}",
            value.get_type().name()?
        )));
    };
    changed.map_err(raise)
}

/// The keywords for some settings, with the values that [`with_value`] reads back.
fn keywords<'py>(
    py: Python<'py>,
    settings: impl IntoIterator<Item = (&'static Switch, String)>,
) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(py);
    for (switch, setting) in settings {
        match (setting.as_str(), setting.parse::<u8>()) {
            (_, Ok(number)) => keywords.set_item(keyword(switch), number),
            ("on" | "off", _) => keywords.set_item(keyword(switch), setting == "on"),
            (word, _) => keywords.set_item(keyword(switch), word),
        }?;
    }
    Ok(keywords)
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (variant = mlyn::Rules::NINE, **switches))]
    fn new(
        #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules,
        switches: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Rules> {
        let mut rules = variant;
        for (name, value) in switches.into_iter().flatten() {
            let name = name.to_string();
            let known = || Switch::ALL.iter().map(keyword);
            if !known().any(|known| known == name) {
                return Err(PyTypeError::new_err(format!(
                    "Rules() got an unexpected keyword argument {name:?}; choose from {}",
                    known().collect::<Vec<_>>().join(", ")
                )));
            }
            if !value.is_none() {
                rules = with_value(rules, &name, &value)?;
            }
        }
        Ok(Rules(rules))
    }

    /// The name of the rule set and of its folder, such as "nine-clock-40". It leaves out the men.
    #[getter]
    fn name(&self) -> String {
        self.0.name()
    }

    /// Every switch's setting, as the keywords that `Rules` takes.
    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let setting = |switch| (switch, self.0.setting(switch));
        keywords(py, Switch::ALL.iter().map(setting))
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

    /// After how many quiet plies in a row the game is drawn, or None.
    #[getter]
    fn clock(&self) -> Option<u8> {
        self.0.clock()
    }

    /// The same limit for the time when a side has exactly three men, or None.
    #[getter]
    fn endgame_clock(&self) -> Option<u8> {
        self.0.endgame_clock()
    }

    /// What a full board is for the side to move: "draw" or "loss".
    #[getter]
    fn full_board(&self) -> PyResult<String> {
        Ok(self.0.setting(Switch::named("full-board").map_err(raise)?))
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((&'static str,), Bound<'py, PyDict>)> {
        Ok(((self.0.variant_name(),), keywords(py, self.0.changes())?))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    pub fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut arguments = vec![format!("'{}'", self.0.variant_name())];
        for (name, value) in keywords(py, self.0.changes())? {
            arguments.push(format!("{name}={}", value.repr()?));
        }
        Ok(format!("Rules({})", arguments.join(", ")))
    }
}
