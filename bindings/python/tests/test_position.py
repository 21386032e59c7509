import pickle
from xml.etree import ElementTree

import pytest

import mlyn
from mlyn import Position, Rules

SVG = "{http://www.w3.org/2000/svg}"
BOTH_BANNED = Position("b2,b4,b6,c3,c5 d1,d2,e3,e4,e5 b b4-c4 e3-d3", "morabaraba")


def test_rules_that_play_the_same_are_equal() -> None:
    assert Rules("morabaraba", men=11) == Rules("eleven") != Rules("twelve", men=11)
    assert len({Rules(), Rules("NINE"), Rules(Rules("nine-no-flying"), flying=True)}) == 1
    assert [Rules(name).men for name in mlyn.VARIANTS] == [9, 9, 12, 11, 12, 10]


@pytest.mark.parametrize(
    "thing",
    [
        *map(Rules, mlyn.VARIANTS),
        Rules("lasker", men=4, diagonals=True),
        Position(variant=Rules(men=5, no_return=True)),
        Position("a1,d1,g1 b2,f4 w 6 7 x"),
        BOTH_BANNED,
    ],
    ids=repr,
)
def test_repr_and_pickle_keep_everything(thing: Rules | Position) -> None:
    assert eval(repr(thing)) == thing
    assert pickle.loads(pickle.dumps(thing)) == thing


def test_playing_makes_a_new_position() -> None:
    start = Position()
    assert start.legal_moves() == sorted(mlyn.POINTS)
    after = start.play("D6")
    assert (str(start), str(after)) == ("- - w 9 9", "d6 - b 8 9")
    assert (after.turn, after.white, after.white_hand, after.black_hand) == ("black", 1 << 9, 8, 9)
    assert after.game_over is None
    assert Position(after.fen()) == after
    assert "W" in after.diagram()


def test_a_finished_game_has_no_moves() -> None:
    end = Position("a1,d1,g4 b2,c3,d3 w").play("g4-g1xb2")
    assert (end.game_over, end.legal_moves()) == ("loss", [])


def test_masks_follow_the_points() -> None:
    def mask(names: str) -> int:
        return sum(1 << mlyn.POINTS.index(name) for name in names.split())

    white, black = mask("b2 b4 b6 c3 c5"), mask("d1 d2 e3 e4 e5")
    made = Position.from_masks(
        white, black, "black", white_ban="b4-c4", black_ban="e3-d3", variant="morabaraba"
    )
    assert made == BOTH_BANNED
    assert (made.white_ban, made.black_ban) == ("b4-c4", "e3-d3")
    assert not any(move.startswith("e3-d3") for move in made.legal_moves())
    with pytest.raises(mlyn.InputError, match="white_ban: e3-d3 starts at one of Black's men"):
        Position.from_masks(white, black, white_ban="e3-d3", variant="morabaraba")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("Rules('ten')", "choose from nine"),
        ("Rules(men=13)", "3 to 12 men"),
        ("Rules(men=259)", "men: 259 is too large"),
        ("Rules('lasker', no_return=True)", "cannot be on in lasker"),
        ("Position('a1,d4,g4 b2,c3,d3 w')", "d4"),
        ("Position('\u04301,d1,g4 b2,c3,d3 w')", "Cyrillic"),
        ("Position().play('a1-a4')", "a1"),
        ("Position().play('')", "a point is missing"),
        ("Position.from_masks(-1, 0)", "white: -1 is negative"),
        ("Position.from_masks(1 << 24, 7)", "beyond the 24 points"),
        ("Position.from_masks(7, 56, 'red')", "not white or black"),
    ],
)
def test_bad_input_names_its_cause(call: str, words: str) -> None:
    with pytest.raises(mlyn.InputError, match=words):
        eval(call)


def test_a_variant_of_the_wrong_type_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="a name or mlyn"):
        Position("start", 9)


@pytest.mark.parametrize(
    ("position", "lines", "caption"),
    [
        (Position("a7 g1,d5 w 8 7"), 16, ["White to move", "In hand: White 8, Black 7"]),
        (BOTH_BANNED, 20, ["White may not play b4-c4", "Black may not play e3-d3"]),
        (Position("a1,d1,g1 b2,c3,d3 w x"), 16, ["White to take a man"]),
        (Position("a1,d1,g1 c3,d3 b"), 16, ["White has won"]),
    ],
)
def test_the_picture_shows_the_position(position: Position, lines: int, caption: list[str]) -> None:
    image = ElementTree.fromstring(position._repr_svg_())
    assert len(image.findall(f"{SVG}line")) == lines
    texts = image.findall(f"{SVG}text")
    assert [text.text for text in texts[-len(caption) :]] == caption
    labels = {text.text: text for text in texts}
    circles = {circle.findtext(f"{SVG}title"): circle for circle in image.findall(f"{SVG}circle")}
    for bit, name in enumerate(mlyn.POINTS):
        circle = circles[name]
        assert (circle.get("fill") == "white") == bool(position.white >> bit & 1)
        assert (circle.get("fill") == "black") == bool(position.black >> bit & 1)
        assert circle.get("cx") == labels[name[0]].get("x")
        assert abs(int(circle.attrib["cy"]) - int(labels[name[1]].attrib["y"])) < 10
