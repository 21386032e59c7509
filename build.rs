//! Lists the files in data/books, so that each is built in without being named in the source.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let folder = variable("CARGO_MANIFEST_DIR").join("data").join("books");
    println!("cargo::rerun-if-changed=data/books");
    let mut entries = Vec::new();
    if env::var_os("CARGO_FEATURE_BOOKS").is_some() {
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(".book") && !name.starts_with('.') {
                let path =
                    format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/books/\", {name:?})");
                entries.push(format!("({name:?}, include_bytes!({path})),\n"));
            }
        }
    }
    entries.sort();
    let list = format!("&[\n{}]\n", entries.concat());
    fs::write(variable("OUT_DIR").join("books.rs"), list)
}
