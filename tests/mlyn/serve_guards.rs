//! Whom `mlyn serve` answers, and within what limits.

use std::sync::Barrier;

use crate::common::{mlyn, scratch, small_db};
use crate::serve_client::{Client, MATE_IN_ONE, Reply, Server, at};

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
