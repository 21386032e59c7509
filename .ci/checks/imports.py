"""Checks that no files of a crate import each other in a circle, and that its rooms keep apart.

A file imports another if it names something that is defined there, through any re-exports.
A re-export is no import itself, and neither is what a file's own tests use.
"""

import graphlib
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

# What each folder of src/ may use, besides itself and the files at the top.
LIBRARY = "game index store probe play record solve verify proof build study"
ROOMS = {
    "game": "",
    "index": "game",
    "store": "game index",
    "probe": "game index store",
    "play": "game probe",
    "record": "game",
    "solve": "game index",
    "verify": "game index store",
    "proof": "game index store probe",
    "build": "game index store probe solve verify",
    "study": "game index store probe play record",
    "engine": LIBRARY,
    "explorer": LIBRARY,
    "cli": f"{LIBRARY} engine explorer",
}

TEXT = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\bb?r(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.DOTALL
)
TESTS = re.compile(r"^#\[cfg\((?:all\()?test\b.*\]\nmod \w+ \{\n(?s:.*?)^\}", re.MULTILINE)
USE = re.compile(r"\b(pub(?:\([^)]*\))? )?use ([\w:{][^;]*);")
PATH = re.compile(r"(?<![\w:$])\w+(?:::\w+)+")

Name = tuple[str, ...]
Graph = dict[Path, set[Path]]


@dataclass
class Module:
    """One file."""

    file: Path
    aliases: dict[str, Name] = field(default_factory=dict)
    """What its `use` items bring in, which is all that it can pass on."""
    globs: list[Name] = field(default_factory=list)
    mentions: list[Name] = field(default_factory=list)
    words: set[str] = field(default_factory=set)


def leaves(tree: str) -> Iterator[tuple[Name, str]]:
    """Each path of a `use` item, with the name that it gets."""
    stems: list[Name] = [()]
    for part, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        text, _, alias = part.strip().partition(" as ")
        path = (*stems[-1], *filter(None, text.split("::")))
        if mark == "{":
            stems.append(path)
        elif text:
            path = path[:-1] if path[-1] == "self" else path
            yield path, alias or path[-1]
        if mark == "}":
            stems.pop()


def read(file: Path) -> Module:
    """What a file names."""
    code = TESTS.sub("", TEXT.sub('""', file.read_text(encoding="utf-8")))
    body = re.sub(r"\bmod \w+;", "", USE.sub("", code))
    module = Module(file, words=set(re.findall(r"\w+", body)))
    for public, tree in USE.findall(code):
        for path, name in leaves(tree):
            if name == "*":
                module.globs.append(path[:-1])
            else:
                module.aliases[name] = path
            if not public or name in module.words:
                module.mentions.append(path)
    module.mentions += [tuple(path.split("::")) for path in PATH.findall(body)]
    return module


class Crate:
    """The modules under a folder, by name."""

    def __init__(self, source: Path) -> None:
        self.modules: dict[Name, Module] = {}
        for file in sorted(set(source.rglob("*.rs")) - {source / "main.rs"}):
            name = file.relative_to(source).with_suffix("").parts
            self.modules[name[:-1] if name[-1] in ("mod", "lib") else name] = read(file)

    def home(self, start: Name, path: Name) -> Name | None:
        """The module that defines what `path` means in `start`; None for another crate's."""
        here = start
        for index, word in enumerate(path):
            module, rest = self.modules[here], path[index + 1 :]
            if word in ("crate", "super", "self"):
                here = {"crate": (), "super": here[:-1], "self": here}[word]
            elif (*here, word) in self.modules and (rest or word not in module.aliases):
                here = (*here, word)
            elif (alias := module.aliases.get(word)) and (alias[0] != word or not rest):
                return self.home(here, (*alias, *rest)) if alias != (word,) else None
            elif index == 0:
                return None
            else:
                sources = (self.home(here, glob) for glob in module.globs)
                has_it = (at for at in sources if at and word in self.modules[at].words)
                return here if word in module.words else next(has_it, here)
        return here

    def imports(self) -> Graph:
        """The files that each file imports."""
        graph: Graph = {}
        for name, module in self.modules.items():
            homes = {self.home(name, path) for path in module.mentions} - {name}
            graph[module.file] = {self.modules[home].file for home in homes if home is not None}
        return graph


def circles(graph: Graph) -> Iterator[list[Path]]:
    """Circles, until without one import of each there is none."""
    left = {file: sorted(imported) for file, imported in graph.items()}
    while True:
        try:
            graphlib.TopologicalSorter(left).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            left[circle[0]].remove(circle[1])
            yield circle
        else:
            return


def faults(source: Path, rooms: Mapping[str, str]) -> list[str]:
    """Every circle, and every import that crosses into a room where it may not."""
    graph = Crate(source).imports()
    found = ["a circle: " + " uses ".join(map(str, circle)) for circle in circles(graph)]

    def room(file: Path) -> str:
        first, *rest = file.relative_to(source).parts
        return first if rest else ""

    found += [f"{new} is in no list of rooms" for new in {*map(room, graph)} - {"", *rooms}]
    for file, imported in graph.items():
        allowed = {"", room(file), *rooms.get(room(file), "").split()}
        strangers = sorted(other for other in imported if room(other) not in allowed)
        found += [f"{file} uses {other}, of a room that it may not" for other in strangers]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]), ROOMS)) or 0)
