//! The library's errors as the exceptions of `mlyn/_errors.py`.

use std::sync::Arc;

use mlyn::Error;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::advice::{Adviser, Shortage};

const MAX_QUOTED_CHARS: usize = 40;

/// The exception for an error.
pub fn raise(error: Error) -> PyErr {
    exception(error, None)
}

/// Like [`raise`], but a missing table's command builds it in the adviser's database.
pub fn raise_in(adviser: &Arc<Adviser>, error: Error) -> PyErr {
    exception(error, Some(adviser))
}

/// An `InputError`.
pub fn bad_input(message: String) -> PyErr {
    raise(Error::Input(message))
}

/// A Python integer as a narrower one. PyO3's own `OverflowError` would not name the argument.
pub fn narrow<T: TryFrom<i128>>(name: &str, number: i128) -> PyResult<T> {
    let fault = if number < 0 { "negative" } else { "too large" };
    T::try_from(number).map_err(|_| bad_input(format!("{name}: {number} is {fault}")))
}

/// What the argument `name` stands for, if it is one of two words.
pub fn either<T>(name: &str, word: &str, choices: [(&str, T); 2]) -> PyResult<T> {
    let (first, second) = (choices[0].0, choices[1].0);
    let chosen = choices.into_iter().find(|choice| choice.0 == word);
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let word: String = word.chars().take(MAX_QUOTED_CHARS).collect();
        bad_input(format!("{name}: {word:?} is not {first} or {second}"))
    })
}

fn exception(error: Error, adviser: Option<&Arc<Adviser>>) -> PyErr {
    let kind = error.kind().name();
    Python::attach(|py| {
        let made = instance(py, error, adviser);
        let made = made.and_then(|made| made.setattr("kind", kind).map(|()| made));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

fn instance<'py>(
    py: Python<'py>,
    error: Error,
    adviser: Option<&Arc<Adviser>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (classes, message) = (py.import("mlyn._errors")?, error.to_string());
    let plain = |class: &str| classes.call_method1(class, (&message,));
    match &error {
        Error::Input(_) => plain("InputError"),
        Error::Missing {
            rules,
            table,
            command,
            ..
        } => {
            let names = [rules, table, command].map(String::clone);
            let source = adviser.map(|adviser| {
                let (db, adviser) = (adviser.folder(), Arc::clone(adviser));
                (db, Shortage { adviser, error })
            });
            classes.call_method1("missing_table", (message, names, source))
        }
        Error::Damaged { file, .. } => {
            let exception = plain("DamagedFileError")?;
            exception.setattr("file", file)?;
            Ok(exception)
        }
        // On Windows the system's numbers are not those of `errno`.
        Error::Io { path, source, .. } => match source.raw_os_error().filter(|_| cfg!(unix)) {
            Some(errno) => {
                let facts = (errno, source.to_string(), path.as_os_str());
                classes.call_method1("FileAccessError", facts)
            }
            None => plain("FileAccessError"),
        },
        Error::Limit(_) => plain("LimitError"),
        Error::Interrupted => Err(PyKeyboardInterrupt::new_err(message)),
        _ => plain("Error"),
    }
}
