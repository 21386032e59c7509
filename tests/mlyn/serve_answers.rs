//! What `mlyn serve` answers.

use std::fs;

use serde_json::{Value as Json, json};

use crate::common::{copy_of_small_db, mlyn, scratch, small_db};
use crate::serve_client::{MATE_IN_ONE, Server, at};

#[test]
fn the_route_answers_as_probe_does() {
    let db = small_db("morabaraba");
    let server = Server::start(&db, &["--variant", "morabaraba"]);
    let fen = "********/**@**@**/***OOO** w p r 3 1 2 2 1 0 -1 -1 -1 -1 0 0 3 ids:nodes";
    for (position, query, options) in [
        (MATE_IN_ONE, "", ""),
        ("a1,b4,d1,g4 b2,d5,e3,f6 b", "", ""),
        ("a1,d1,g1 c3,d3 b", "", ""),
        ("a7,g7,d6,a1 g1,c3,e4 w d6-d7", "", ""),
        (fen, "", ""),
        ("start", "&men=4", "--men 4"),
        (MATE_IN_ONE, "&moves=off", "--no-moves"),
        ("E1,E2,A5 R1,R3,A8 w", "&notation=rings", "--notation rings"),
    ] {
        let mut args = vec!["probe", "--json", "--no-book", "--variant", "morabaraba"];
        args.extend(options.split_whitespace().chain([position]));
        let reply = server.get(&(at("/api/probe", position) + query));
        assert_eq!(reply.body, mlyn(&db, &args).ok().stdout);
        assert_eq!(reply.status, 200);
    }
    let switched = at("/api/probe", MATE_IN_ONE) + "&variant=twelve&no-return=ON";
    assert_eq!(server.get(&switched).json(200)["rules"], "morabaraba");
}

#[test]
fn a_missing_table_names_its_command_and_is_found_once_built() {
    let db = scratch();
    let server = Server::start(db.path(), &[]);
    let position = "a1,d2,g7 b2,c3,d3 w";
    let missing = server.get(&at("/api/probe", position)).json(404);
    assert_eq!(missing["table"], "3-3-0-0");
    let build: Vec<&str> = missing["command"].as_str().unwrap().split(' ').collect();
    mlyn(db.path(), &build[1..]).ok();
    let found = server.get(&at("/api/probe", position)).json(200);
    assert_eq!(found["source"], "table");
}

#[test]
fn a_damaged_table_gives_no_value() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    fs::write(db.path().join("nine/3-3-0-0.wdl"), "not a table").unwrap();
    let server = Server::start(db.path(), &[]);
    let position = "a1,d2,g7 b2,c3,d3 w";
    (server.get(&at("/api/probe", position))).refused(500, "3-3-0-0.wdl");
    let view = server.get(&at("/internal/view", position)).json(200);
    assert_eq!(view["value"], Json::Null);
    assert!(view["problem"].to_string().contains("3-3-0-0.wdl"));
    let stats = server.get("/internal/stats").json(200);
    assert_eq!(stats["tables"].as_array().unwrap().len(), 3);
    assert!(stats["problems"].to_string().contains("3-3-0-0.wdl"));
}

#[test]
fn a_table_that_is_cut_while_open_is_an_error() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    let server = Server::start(db.path(), &[]);
    let value = |position| server.get(&(at("/api/probe", position) + "&moves=off"));
    value("a7,d7,g4,g1 a1,d1,a4,b6 w").json(200);
    for name in ["4-4-0-0.wdl", "4-4-0-0.depth"] {
        let file = fs::File::options()
            .write(true)
            .open(db.path().join("nine").join(name));
        file.unwrap().set_len(0).unwrap();
    }
    // The first is still in the cache, and these are not all on its page.
    let others = [
        "c5,d5,e4,e3 c3,d3,c4,b6 w",
        "b6,d6,f4,f2 c3,d3,a4,g1 w",
        "a7,d6,e4,b2 c3,d1,a4,f6 w",
    ];
    let failed = others
        .map(value)
        .into_iter()
        .find(|reply| reply.status != 200);
    failed.unwrap().refused(500, "4-4-0-0");
    assert_eq!(server.get("/").status, 200);
}

#[test]
fn the_placing_phase_is_searched_as_probe_searches_it() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    let server = Server::start(db.path(), &["--men", "4"]);
    let position = "a1,d1 b2 b 2 3";
    let probed = mlyn(
        db.path(),
        &["probe", "--json", "--no-book", "--men", "4", position],
    );
    let reply = server.get(&at("/api/probe", position));
    assert_eq!(reply.json(200)["source"], "search");
    assert_eq!(reply.body, probed.ok().stdout);

    let (news, view) = server.get("/internal/search?key=start").news();
    assert!(
        news.iter()
            .any(|item| item["view"]["value"]["outcome"] == "draw")
    );
    assert_eq!(view["problem"], Json::Null);
    assert!(
        view["moves"]
            .as_array()
            .unwrap()
            .iter()
            .all(|mv| !mv["value"].is_null())
    );

    let unsearched = Server::start(db.path(), &["--men", "4", "--search-time", "0"]);
    unsearched.get(&at("/api/probe", position)).json(404);
    assert_eq!(
        unsearched.get(&at("/internal/view", position)).json(200)["searchable"],
        false
    );
}

#[test]
fn the_page_gets_the_values_that_there_are() {
    let db = copy_of_small_db("nine", |name| name.starts_with("3-4-0-0."));
    let server = Server::start(db.path(), &[]);
    let view = server.get(&at("/internal/view", "a1,b4,d1,g4 b2,d5,e3,f6 w"));
    let view = view.json(200);
    assert_eq!(view["value"], Json::Null);
    for mv in view["moves"].as_array().unwrap() {
        assert_eq!(mv["value"].is_null(), mv["capture"].is_null(), "{mv}");
    }
    assert!(view["problem"]["command"].to_string().contains("4-4-0-0"));
}

#[test]
fn pasted_games_are_judged_and_limited() {
    let server = Server::start(&small_db("nine"), &[]);
    let game = server.paste("men=4", "1. a1 g1 2. a4 b2 3. a7xb2 g4 4. d5 g7xd5");
    let stops = &game.json(200)["stops"];
    let question = json!({"stops": stops, "wanted": [7, 8]});
    let (judged, answer) = server.post("judge?men=4", &question.to_string()).news();
    assert_eq!(answer, json!({"problem": null}));
    assert_eq!(judged[0]["mistake"], Json::Null);
    assert_eq!(judged[1]["mistake"]["mark"], "??");
    assert_eq!(judged[1]["best"].as_array().unwrap().len(), 17);
    assert_eq!(judged[1]["value"]["plies"], 3);

    server.paste("", " ").refused(400, "no position or game");
    server
        .paste("", "a1,d1 b2 w 9 9")
        .refused(400, "White's men");
    server.paste("", "1. a1-a4").refused(400, "a1-a4");
    server
        .paste("game=1", "d6")
        .refused(400, "the record has 1");

    let shuffle = "a1-a4 g1-g4 a4-a1 g4-g1 ".repeat(600);
    let long = server.paste("men=3", &format!("a1 g1 b6 f2 d5 d3 {shuffle}"));
    let long = long.json(200);
    assert_eq!(long["stops"].as_array().unwrap().len(), 2001);
    assert!(long["warnings"].to_string().contains("first 2000 plies"));
    let many = server.paste("", &"d6 *\n".repeat(1001)).json(200);
    assert_eq!(many["titles"].as_array().unwrap().len(), 1000);
    assert!(many["warnings"].to_string().contains("first 1000 games"));
}

#[test]
fn pasted_variations_are_played_and_limited() {
    let server = Server::start(scratch().path(), &[]);
    let record = server.paste(
        "",
        "1. a1 g1 (1... b2 2. d1 (2. d7 {why}) f2) (1... g1) 2. a4",
    );
    let record = record.json(200);
    let next = |key: &str| {
        let stops = record["branches"][key].as_array().unwrap().iter();
        Vec::from_iter(stops.map(|stop| stop["key"].as_str().unwrap()))
    };
    assert_eq!(next("a1 - b 8 9"), ["a1 g1 w 8 8", "a1 b2 w 8 8"]);
    assert_eq!(next("a1 b2 w 8 8"), ["a1,d1 b2 b 7 8", "a1,d7 b2 b 7 8"]);
    assert_eq!(next("a1,d1 b2 b 7 8"), ["a1,d1 b2,f2 w 7 7"]);
    assert_eq!(record["branches"]["a1 b2 w 8 8"][1]["comment"], "why");
    assert_eq!(record["warnings"], json!([]));
    assert_eq!(server.paste("", "a1 g1").json(200)["branches"], json!({}));

    for (count, is_cut) in [(15_000, false), (15_001, true)] {
        let many = server.paste("", &format!("a1 {}", "(b2 d1)".repeat(count)));
        let warnings = many.json(200)["warnings"].to_string();
        assert_eq!(warnings.contains("first 30000 moves"), is_cut);
    }
}

#[test]
fn pasted_positions_are_told_from_games() {
    let server = Server::start(scratch().path(), &[]);
    let found = server.paste(
        "",
        &format!("# From find.\r\n{MATE_IN_ONE}  # win in 1\r\n"),
    );
    let stops = &found.json(200)["stops"];
    assert_eq!(stops[0]["key"], "a1,d1,g4 b2,c3,d3 w 0 0");
    (server.paste("", "a1,d1,g4 b2,c3,d3")).refused(400, "turn: missing");
    (server.paste("", &format!("{MATE_IN_ONE}\nstart"))).refused(400, "2 positions");
    let game = server.paste("", "a1, b2, d1 {white is well}").json(200);
    assert_eq!(game["stops"][3]["key"], "a1,d1 b2 b 7 8");
}
