//! `mlyn serve` on a loopback port of its own, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::common::command;

pub const MATE_IN_ONE: &str = "a1,d1,g4 b2,c3,d3 w";

pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    pub fn start(db: &Path, options: &[&str]) -> Server {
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

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        (stream.set_read_timeout(Some(Duration::from_secs(120)))).unwrap();
        Client(BufReader::new(stream))
    }

    pub fn get(&self, target: &str) -> Reply {
        self.connect().get(target)
    }

    pub fn paste(&self, query: &str, text: &str) -> Reply {
        self.post(&format!("game?{query}"), text)
    }

    pub fn post(&self, route: &str, text: &str) -> Reply {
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
pub struct Client(BufReader<TcpStream>);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Client {
    pub fn get(&mut self, target: &str) -> Reply {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    pub fn send(&mut self, request: &str) -> Reply {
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
    pub fn news(&self) -> (Vec<Json>, Json) {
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
    pub fn json(&self, status: u16) -> Json {
        assert_eq!(self.status, status, "{self:#?}");
        assert!(self.head.contains("content-type: application/json"));
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, words: &str) {
        let error = &self.json(status)["error"];
        assert!(error.as_str().unwrap().contains(words), "{error}");
    }
}

pub fn at(route: &str, position: &str) -> String {
    format!("{route}?position={}", position.replace(' ', "+"))
}
