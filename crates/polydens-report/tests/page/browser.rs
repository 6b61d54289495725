//! The page in headless Chromium, which is `chromium` on the path or the program in `$CHROMIUM`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::{env, thread};

use crate::cases::{AWKWARD, between, fit, mixed, page, quick};
use crate::names::awkward_pages;

/// Loads the page in frames of a phone's and a desktop's width, and writes down what it sees.
const PROBE: &str = include_str!("probe.html");

/// Serves the probe and the `page` on loopback. Gives its address, and the paths asked for.
fn serve(page: String) -> (String, Receiver<String>) {
    let (listener, (log, paths)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = request.first().and_then(|line| line.split(' ').nth(1)) else {
                continue;
            };
            log.send(path.to_owned()).unwrap();
            let body = if path == "/" { PROBE } else { &page };
            write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{body}").unwrap();
        }
    });
    (address, paths)
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

/// The probe's findings, and the paths that the browser asked for.
fn visit(page: String) -> (String, Vec<String>) {
    let ((address, paths), profile) = (serve(page), tempfile::tempdir().unwrap());
    let mut chromium = Command::new(env::var("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--hide-scrollbars",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    let output = chromium.args(["--dump-dom", &address]).output().expect("Chromium is installed");
    let dom = String::from_utf8(output.stdout).unwrap();
    let findings = between(&dom, "<pre>", "</pre>");
    let findings = findings.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    (findings, paths.try_iter().collect())
}

#[track_caller]
fn assert_sound(page: String) -> String {
    let (findings, paths) = visit(page);
    for width in [320, 1280] {
        let sound = format!("{width}: overflow 0, clipped 0, foreign 0, requests 0, drawn true");
        assert!(findings.contains(&sound), "{findings}");
    }
    assert!(paths.iter().all(|path| ["/", "/page"].contains(&path.as_str())), "{paths:?}");
    findings
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_a_phone_and_loads_nothing() {
    let rows = mixed(300);
    assert!(assert_sound(page(&fit(&rows, &quick()), Some(&rows))).contains("Calibration"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_awkward_names_as_they_are() {
    for page in awkward_pages() {
        let text = assert_sound(page);
        assert!(AWKWARD[..4].iter().all(|name| text.contains(name)), "{text}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_probe_notices_a_faulty_page() {
    let (findings, paths) = visit("<img src='/picture'><p style='width: 900px'>wide</p>".into());
    assert!(
        findings.contains("320: overflow 588, clipped 0, foreign 1, requests 1, drawn false"),
        "{findings}"
    );
    assert!(paths.contains(&"/picture".into()));
}
