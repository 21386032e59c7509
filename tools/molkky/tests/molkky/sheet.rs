use molkky::sheet::{MAX_BYTES, Sheet};
use molkky::{Error, Game, Rules};

fn read(rules: Rules, bytes: impl AsRef<[u8]>) -> Result<Game, Error> {
    let mut sheet = Sheet::open(rules, bytes.as_ref())?;
    while sheet.advance()?.is_some() {}
    Ok(sheet.game().clone())
}

fn assert_refused(rules: Rules, bytes: impl AsRef<[u8]>, start: &str) {
    let message = read(rules, bytes).unwrap_err().to_string();
    assert!(message.starts_with(start), "{message:?} for {start:?}");
}

#[test]
fn sheets_are_read_as_people_save_them() {
    let plain = "side Åsa\nside 赤: Богдан, 李\n12\n2 7 12\nmiss\nfault\n";
    let expected = read(Rules::Molkky, plain).unwrap();
    assert_eq!(expected.sides()[1].players(), ["Богдан", "李"]);
    assert_eq!(expected.history().len(), 4);
    let marked = format!("\u{feff}{plain}");
    let forms: [Vec<u8>; 6] = [
        marked.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace('\n', " # note\n\n").into(),
        "Game Mölkky\nSIDE\tÅsa\n side 赤：Богдан、李\n12,\n12, 2,7\n0\nFault".into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for form in forms {
        assert_eq!(read(Rules::Molkky, form).as_ref(), Ok(&expected));
    }
}

#[test]
fn a_name_cannot_reverse_the_scoreboard() {
    let game = read(
        Rules::Molkky,
        "side Ann\u{202E}\nside \u{2067}דן\u{2069}: \u{202A}Bo, Cy",
    )
    .unwrap();
    let sides: Vec<String> = game.sides().iter().map(ToString::to_string).collect();
    assert_eq!(sides, ["Ann", "דן: Bo, Cy"]);
    assert_refused(
        Rules::Molkky,
        "side Ann\nside \u{202D}Ann",
        "line 2: two sides",
    );
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    for (line, cause) in [
        ("13", "there is no pin 13"),
        ("-1", "there is no pin -1"),
        ("0 5", "there is no pin 0"),
        ("99999999999999999999", "there is no pin 9999"),
        ("7 2 7", "pin 7 is named twice"),
        ("miss 3", "\"miss 3\" is not a throw"),
        ("1.5", "\"1.5\" is not a throw"),
        (",", "\",\" is not a throw"),
        ("side ÅSA", "two sides are named ÅSA"),
        ("side A\u{30a}sa: X, Y", "two sides are named"),
        ("side", "a name is missing"),
        ("side Reds: Bo,, Cy", "a name is missing"),
        ("side Cy, Di", "a name holds ','"),
        ("side C\u{7}y", "a name holds '\\u{7}'"),
        (&format!("side {}", "é".repeat(101)), "a name is longer"),
        ("game chess", "\"chess\" is not a game"),
        (
            "game molkkout",
            "this sheet is for the other game: use `molkky molkkout score`",
        ),
    ] {
        let sheet = format!("side Åsa\r\n\r\nside Bo\r\n{line}\r\n");
        assert_refused(Rules::Molkky, sheet, &format!("line 4: {cause}"));
    }
}

#[test]
fn a_bad_layout_is_refused() {
    for (sheet, start) in [
        ("Cup final\nside A\n", "line 1: \"Cup final\" is not a side"),
        ("", "line 1: a sheet starts with its sides"),
        ("side A\n12\n", "line 2: a sheet starts with its sides"),
        (
            "side A\nside B\n1\nside C\n",
            "line 4: `side` and `game` lines",
        ),
        (
            "side A\nside B\n0\n0\n0\n0\n0\n1\n",
            "line 8: a throw after the end: B",
        ),
    ] {
        assert_refused(Rules::Molkky, sheet, start);
    }
    assert_refused(
        Rules::Molkky,
        b"side A\nside \xc5sa\n",
        "line 2: this is not UTF-8",
    );
}

#[test]
fn limits_are_enforced() {
    let crowd: String = (0..101).map(|n| format!("side {n}\n")).collect();
    assert_refused(Rules::Molkky, &crowd, "line 101: a game takes 2 to 100");
    assert_refused(Rules::Molkkout, &crowd, "line 3: a mölkkout takes two");
    assert_eq!(
        read(Rules::Molkky, vec![b' '; MAX_BYTES + 1]),
        Err(Error::TooLarge)
    );
}
