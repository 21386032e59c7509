"""The checks can fail, and do so only for what they are meant to find."""

from pathlib import Path

import imports
import pytest
import syncs

CRATE = {
    "lib.rs": "mod low; mod high;\npub use low::{A, b::B as Bee};\npub use high::Top;",
    "low/mod.rs": "mod a; pub mod b;\npub use a::*;",
    "low/a.rs": "pub struct A;",
    "low/b.rs": "use super::A;\npub struct B(A);",
    "high/mod.rs": "use crate::Bee;\npub struct Top(Bee);",
}
SYNC_FILE = "7 fdatasync(5</db/a.tmp> <unfinished ...>"
RENAME = '8 renameat(AT_FDCWD</>, "/db/a.tmp", AT_FDCWD</>, "/db/a.wdl") = 0'
SYNC_FOLDER = "8 fsync(6</db>) = 0"


def faults_with(source: Path, file: str, code: str) -> list[str]:
    for name, text in (CRATE | {file: f"{CRATE.get(file, '')}\n{code}"}).items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text)
    return imports.faults(source, {"low": "", "high": "low"})


@pytest.mark.parametrize(
    "code",
    [
        "use super::b::B;",
        "use crate::{\n    low::{b::{self}},\n};",
        "use crate::Bee as Other;",
        "fn f() { let quote = '\"'; crate::Bee::new(); }",
        "use crate::low;\nfn f<'a>(b: &'a low::b::B) {}",
        "use super::b::*;",
    ],
)
def test_a_circle_is_found_however_it_is_spelt(tmp_path: Path, code: str) -> None:
    (fault,) = faults_with(tmp_path, "low/a.rs", code)
    assert fault.startswith("a circle")
    assert "a.rs" in fault
    assert "b.rs" in fault


@pytest.mark.parametrize(
    "code",
    [
        "/// See [`crate::Bee`].",
        'const TEXT: &str = r#"a " crate::Bee"#;',
        "#[cfg(test)]\nmod tests {\n    use crate::Top;\n}",
        "use std::b::B;",
    ],
)
def test_what_is_no_import_is_no_fault(tmp_path: Path, code: str) -> None:
    assert faults_with(tmp_path, "low/a.rs", code) == []


def test_rooms_keep_apart(tmp_path: Path) -> None:
    (fault,) = faults_with(tmp_path, "low/c.rs", "use crate::Top;")
    assert "of a room that it may not" in fault
    assert "attic is in no list of rooms" in faults_with(tmp_path, "attic/mod.rs", "")


def test_each_sync_is_missed() -> None:
    assert syncs.faults([SYNC_FILE, RENAME, SYNC_FOLDER]) == []
    assert "before it was synced" in syncs.faults([RENAME, SYNC_FILE, SYNC_FOLDER])[0]
    assert "not synced after" in syncs.faults([SYNC_FILE, SYNC_FOLDER, RENAME])[0]
    assert "shows nothing" in syncs.faults([])[0]
