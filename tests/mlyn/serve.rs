//! `mlyn serve` over HTTP, on a loopback port of its own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Barrier;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::common::{command, copy_of_small_db, mlyn, scratch, small_db};

const MATE_IN_ONE: &str = "a1,d1,g4 b2,c3,d3 w";

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(db: &Path, options: &[&str]) -> Server {
        let args = [&["serve", "--port", "0", "--json", "--no-book"], options].concat();
        let mut child = command(db, &args).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout.read_line(&mut line).unwrap();
        let started: Json = serde_json::from_str(&line).unwrap();
        let url = started["url"].as_str().unwrap();
        let address = url.trim_start_matches("http://").replace('/', "");
        Server { child, address }
    }

    fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        (stream.set_read_timeout(Some(Duration::from_secs(120)))).unwrap();
        Client(BufReader::new(stream))
    }

    fn get(&self, target: &str) -> Reply {
        self.connect().get(target)
    }

    fn paste(&self, query: &str, text: &str) -> Reply {
        self.post(&format!("game?{query}"), text)
    }

    fn post(&self, route: &str, text: &str) -> Reply {
        let length = text.len();
        self.connect().send(&format!(
            "POST /internal/{route} HTTP/1.1\r\nHost: localhost\r\n\
             Content-Length: {length}\r\n\r\n{text}"
        ))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// One connection, written by hand so that tests decide every byte.
struct Client(BufReader<TcpStream>);

#[derive(Debug)]
struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Client {
    fn get(&mut self, target: &str) -> Reply {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    fn send(&mut self, request: &str) -> Reply {
        // The server may refuse before it has read everything.
        self.0.get_mut().write_all(request.as_bytes()).ok();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "closed: {head}");
        }
        let length = (head.lines()).find_map(|line| line.strip_prefix("content-length: "));
        let body = match length {
            Some(length) => self.bytes(length.parse().unwrap()),
            None => std::iter::from_fn(|| self.chunk()).flatten().collect(),
        };
        Reply {
            status: head[9..12].parse().unwrap(),
            head,
            body: String::from_utf8(body).unwrap(),
        }
    }
}

impl Client {
    fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }

    fn chunk(&mut self) -> Option<Vec<u8>> {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        let size = usize::from_str_radix(line.trim(), 16).unwrap();
        let chunk = self.bytes(size + 2)[..size].to_vec();
        (size > 0).then_some(chunk)
    }
}

impl Reply {
    /// What a long answer reported, and then the answer.
    fn news(&self) -> (Vec<Json>, Json) {
        let mut lines: Vec<Json> = self
            .body
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let answer = lines.pop().unwrap();
        (
            lines.iter().map(|line| line["news"].clone()).collect(),
            answer,
        )
    }

    #[track_caller]
    fn json(&self, status: u16) -> Json {
        assert_eq!(self.status, status, "{self:#?}");
        assert!(self.head.contains("content-type: application/json"));
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refused(&self, status: u16, words: &str) {
        let error = &self.json(status)["error"];
        assert!(error.as_str().unwrap().contains(words), "{error}");
    }
}

fn at(route: &str, position: &str) -> String {
    format!("{route}?position={}", position.replace(' ', "+"))
}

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
fn bad_requests_are_told_why() {
    let server = Server::start(scratch().path(), &[]);
    let mut client = server.connect();
    for (query, words) in [
        ("", "position: missing"),
        ("position=a1,a1+b2+w", "a1 is named twice"),
        ("position=%D0%B01+b2+w+8+8", "Cyrillic"),
        ("position=%FF%00", "White's men"),
        ("position=start&position=start", "given twice"),
        ("position=start&varient=twelve", "not a parameter"),
        ("position=start&variant=chess", "not a variant"),
        ("position=start&men=13", "3 to 12"),
        ("position=start&men=-1", "3 to 12"),
        ("position=start&flying=yes", "on or off"),
        ("position=start&clock=121", "2 to 120"),
        ("position=start&notation=x", "grid or rings"),
        ("position=start&variant=lasker&no-return=on", "lasker"),
    ] {
        (client.get(&format!("/api/probe?{query}"))).refused(400, words);
    }
    let post = client.send("POST /api/probe HTTP/1.1\r\nHost: localhost\r\n\r\n");
    post.refused(405, "GET");
    assert!(post.head.contains("allow: GET, HEAD"));
    assert_eq!(client.send("hello there\r\n\r\n").status, 400);
    assert_eq!(server.get("/").status, 200);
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
fn only_named_origins_may_read_and_only_the_promised_route() {
    let db = scratch();
    let named = [
        "--allow-origin",
        "HTTPS://Example.test:443/",
        "--allow-origin",
        "http://localhost:5173",
    ];
    let server = Server::start(db.path(), &named);
    let is_allowed = |request: &str, origin: &str| {
        let reply = (server.connect()).send(&format!(
            "{request} HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\n\r\n"
        ));
        let allowed = reply.head.contains("access-control-allow-origin");
        assert_eq!(
            allowed,
            reply
                .head
                .contains(&format!("access-control-allow-origin: {origin}\r\n"))
        );
        allowed
    };
    for origin in ["https://example.test", "http://localhost:5173"] {
        assert!(is_allowed("GET /api/probe?position=start", origin));
        assert!(is_allowed("OPTIONS /api/probe", origin));
        assert!(!is_allowed("GET /internal/stats", origin));
    }
    for origin in [
        "http://example.test",
        "https://example.test.test",
        "http://localhost",
        "null",
    ] {
        assert!(
            !is_allowed("GET /api/probe?position=start", origin),
            "{origin}"
        );
    }
    for bad in [
        "*",
        "null",
        "example.test",
        "https://*.test",
        "https://example.test/page",
        "http://a:99999",
    ] {
        mlyn(db.path(), &["serve", "--allow-origin", bad]).fails(2, &["name one site"]);
    }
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
fn only_loopback_hosts_are_served() {
    let server = Server::start(scratch().path(), &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let status = |headers: &str| {
        let request = format!("GET / HTTP/1.1\r\n{headers}\r\n");
        server.connect().send(&request).status
    };
    for host in [&server.address, "localhost", "LOCALHOST:1", "[::1]:80"] {
        assert_eq!(status(&format!("Host: {host}\r\n")), 200, "{host}");
    }
    for host in ["example.test", "localhost.test", "127.0.0.1.test", ""] {
        assert_eq!(status(&format!("Host: {host}\r\n")), 403, "{host}");
    }
    assert_eq!(status(""), 403);
    assert_eq!(status("Host: localhost\r\nHost: example.test\r\n"), 403);
}

#[test]
fn only_built_in_files_are_served_and_under_a_strict_policy() {
    let server = Server::start(&small_db("nine"), &[]);
    let mut client = server.connect();
    let page = client.get("/");
    assert!((page.head).contains("content-security-policy: default-src 'none'"));
    assert!(!page.head.contains("unsafe"));
    let script = client.get("/internal/main.js");
    assert!(script.head.contains("content-type: text/javascript"));
    for path in [
        "/Cargo.toml",
        "/internal/../Cargo.toml",
        "/internal/%2e%2e/mod.rs",
        "/nine/3-3-0-0.wdl",
    ] {
        client.get(path).refused(404, "no such route");
    }
}

#[test]
fn requests_are_limited_in_size() {
    let server = Server::start(scratch().path(), &[]);
    let limit = 1 << 20;
    let full = format!("{}d6", " ".repeat(limit - 2));
    let game = server.paste("", &full).json(200);
    assert_eq!(game["stops"][1]["key"], "d6 - b 8 9");
    let post = "POST /internal/game HTTP/1.1\r\nHost: localhost\r\n";
    let announced = format!("{post}Content-Length: {}\r\n\r\n", limit + 1);
    server.connect().send(&announced).refused(413, "1 MiB");
    let size = limit + 1;
    let chunked = format!("{post}Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n {full}");
    server.connect().send(&chunked).refused(413, "1 MiB");
    let endless_head = format!("{post}Cookie: {}", "a".repeat(33 << 10));
    assert_eq!(server.connect().send(&endless_head).status, 431);
    for (bytes, status) in [(32 << 10, 200), ((32 << 10) + 1, 431), (40_000, 431)] {
        let start = "GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ";
        let head = format!("{start}{}\r\n\r\n", "a".repeat(bytes - start.len() - 4));
        assert_eq!(server.connect().send(&head).status, status, "{bytes}");
    }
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

#[test]
fn a_hundred_clients_are_served_at_once() {
    let server = Server::start(&small_db("nine"), &[]);
    let targets = [MATE_IN_ONE, "a1,b4,d1,g4 b2,d5,e3,f6 b", "a1 b2 w 3 3"]
        .map(|position| at("/api/probe", position));
    let clients: Vec<Client> = (0..100).map(|_| server.connect()).collect();
    let barrier = Barrier::new(clients.len());
    // No client closes until all have finished, so none is served by another's leaving.
    let finished: Vec<(Client, Vec<Reply>)> = std::thread::scope(|scope| {
        let talk = |mut client: Client| {
            let (barrier, targets) = (&barrier, &targets);
            scope.spawn(move || {
                barrier.wait();
                let replies = targets.iter().map(|target| client.get(target)).collect();
                (client, replies)
            })
        };
        let threads: Vec<_> = clients.into_iter().map(talk).collect();
        threads.into_iter().map(|t| t.join().unwrap()).collect()
    });
    for (index, target) in targets.iter().enumerate() {
        let expected = server.get(target).json(200);
        for (_, replies) in &finished {
            assert_eq!(replies[index].json(200), expected);
        }
    }
}

#[test]
fn a_port_in_use_is_explained() {
    let db = scratch();
    let server = Server::start(db.path(), &[]);
    let port = server.address.rsplit(':').next().unwrap();
    mlyn(db.path(), &["serve", "--port", port]).fails(1, &[&server.address, "--port"]);
    mlyn(db.path(), &["serve", "--host", "my pc"]).fails(2, &["IP address"]);
}
