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
        let length = text.len();
        self.connect().send(&format!(
            "POST /internal/game?{query} HTTP/1.1\r\nHost: localhost\r\n\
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
        let mut body = vec![0; length.unwrap().parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head,
            body: String::from_utf8(body).unwrap(),
        }
    }
}

impl Reply {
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
    assert_eq!(game["stops"][1]["position"], "d6 - b 8 9");
    let post = "POST /internal/game HTTP/1.1\r\nHost: localhost\r\n";
    let announced = format!("{post}Content-Length: {}\r\n\r\n", limit + 1);
    server.connect().send(&announced).refused(413, "1 MiB");
    let size = limit + 1;
    let chunked = format!("{post}Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n {full}");
    server.connect().send(&chunked).refused(413, "1 MiB");
    let endless_head = format!("{post}Cookie: {}", "a".repeat(33 << 10));
    assert_eq!(server.connect().send(&endless_head).status, 431);
}

#[test]
fn pasted_games_are_judged_and_limited() {
    let server = Server::start(&small_db("nine"), &[]);
    let game = server.paste("men=4", "1. a1 g1 2. a4 b2 3. a7xb2 g4 4. d5 g7xd5");
    let stops = &game.json(200)["stops"];
    assert_eq!(stops[7]["played"]["mark"], Json::Null);
    assert_eq!(stops[8]["played"]["mark"], "??");
    assert_eq!(stops[8]["best"].as_array().unwrap().len(), 17);
    assert_eq!(stops[8]["value"], json!({"outcome": "win", "plies": 3}));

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
    assert!(long["problems"].to_string().contains("first 2000 plies"));
    let many = server.paste("", &"d6 *\n".repeat(1001)).json(200);
    assert_eq!(many["titles"].as_array().unwrap().len(), 1000);
    assert!(many["problems"].to_string().contains("first 1000 games"));
}

#[test]
fn pasted_positions_are_told_from_games() {
    let server = Server::start(scratch().path(), &[]);
    let found = server.paste(
        "",
        &format!("# From find.\r\n{MATE_IN_ONE}  # win in 1\r\n"),
    );
    let stops = &found.json(200)["stops"];
    assert_eq!(stops[0]["position"], "a1,d1,g4 b2,c3,d3 w 0 0");
    (server.paste("", "a1,d1,g4 b2,c3,d3")).refused(400, "turn: missing");
    (server.paste("", &format!("{MATE_IN_ONE}\nstart"))).refused(400, "2 positions");
    let game = server.paste("", "a1, b2, d1 {white is well}").json(200);
    assert_eq!(game["stops"][3]["position"], "a1,d1 b2 b 7 8");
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
