//! The library's errors as the exceptions of `mlyn/_errors.py`.

use std::path::Path;

use mlyn::Error;
use mlyn::cli::context::{describe_database, shell_word};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// The exception for an error.
pub fn raise(error: Error) -> PyErr {
    exception(error, None)
}

/// Like [`raise`], but a missing table's command builds it in `db`.
pub fn raise_in(db: &Path, error: Error) -> PyErr {
    exception(error, Some(db))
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

fn exception(mut error: Error, db: Option<&Path>) -> PyErr {
    let mut context = String::new();
    if let (Error::Missing { command, .. }, Some(db)) = (&mut error, db) {
        *command += &format!(" --db {}", shell_word(&db.to_string_lossy()));
        context = format!("; {}", describe_database(db));
    }
    let message = format!("{error}{context}");
    Python::attach(|py| {
        let made = instance(py, &error, &message);
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

fn instance<'py>(py: Python<'py>, error: &Error, message: &str) -> PyResult<Bound<'py, PyAny>> {
    let classes = py.import("mlyn._errors")?;
    let with_fields = |class: &str, fields: &[(&str, &String)]| {
        let exception = classes.call_method1(class, (message,))?;
        for &(name, value) in fields {
            exception.setattr(name, value)?;
        }
        Ok(exception)
    };
    match error {
        Error::Input(_) => with_fields("InputError", &[]),
        Error::Missing {
            rules,
            table,
            command,
            ..
        } => with_fields(
            "MissingTableError",
            &[("rules", rules), ("table", table), ("command", command)],
        ),
        Error::Damaged { file, .. } => with_fields("DamagedFileError", &[("file", file)]),
        Error::Io { path, source, .. } => {
            let class = classes.getattr("FileAccessError")?;
            // On Windows the system's numbers are not those of `errno`.
            match source.raw_os_error().filter(|_| cfg!(unix)) {
                Some(errno) => class.call1((errno, source.to_string(), path.as_os_str())),
                None => class.call1((message,)),
            }
        }
        Error::Limit(_) => with_fields("LimitError", &[]),
        Error::Interrupted => Err(PyKeyboardInterrupt::new_err(message.to_owned())),
        _ => with_fields("Error", &[]),
    }
}
