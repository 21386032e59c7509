//! Lists the files in data/books, so that each is built in without being named in the source,
//! and the published hashes in data.

#[path = "src/verify/embed.rs"]
mod embed;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let folder = variable("CARGO_MANIFEST_DIR").join("data").join("books");
    println!("cargo::rerun-if-changed=data");
    let (mut entries, mut hashes) = (Vec::new(), String::new());
    if env::var_os("CARGO_FEATURE_BOOKS").is_some() {
        hashes = embed::list_hashes(&variable("CARGO_MANIFEST_DIR").join("data"))?;
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(".book") && !name.starts_with('.') {
                let path =
                    format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/books/\", {name:?})");
                entries.push(format!("({name:?}, include_bytes!({path})),\n"));
            }
        }
    }
    fs::write(variable("OUT_DIR").join("hashes.txt"), hashes)?;
    entries.sort();
    let list = format!("&[\n{}]\n", entries.concat());
    fs::write(variable("OUT_DIR").join("books.rs"), list)
}
