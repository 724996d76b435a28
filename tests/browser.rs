//! Drives the reports in headless Chromium. It needs `chromedriver` on the PATH:
//! `cargo test --test browser -- --ignored`.

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use common::Shell;
use serde_json::{Value, json};

const HOSTILE: &str = "</script><img src=x onerror=\"document.title='run'\">横刀立马";

struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    fn start() -> Self {
        let mut driver =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser =
            Self { driver, agent, session: format!("http://127.0.0.1:{}/session", port.unwrap()) };

        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=1200,1000",
        ];
        // Chromium will not start its sandbox as root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let wanted =
            json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}});
        let id =
            browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}))["sessionId"].take();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut answer: Value = self
            .agent
            .post(format!("{}{path}", self.session))
            .send_json(body)
            .unwrap()
            .body_mut()
            .read_json()
            .unwrap();
        assert!(answer["value"]["error"].is_null(), "{answer}");
        answer["value"].take()
    }

    fn open(&self, shell: &Shell, command: &str) {
        shell.run(&format!("{command} --report r.html"));
        self.post("/url", json!({"url": format!("file://{}", shell.path("r.html").display())}));
    }

    fn value(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)]; return {expression}"
        );
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    fn text(&self, selector: &str) -> String {
        self.value(&format!("$({selector:?}).textContent")).as_str().unwrap().into()
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    fn press(&self, selector: &str, keys: &str) {
        self.act(selector, "value", json!({"text": keys}));
    }

    fn emulate(&self, command: &str, params: Value) {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": format!("Emulation.{command}"), "params": params}),
        );
    }

    /// No error, no request, no injected element, labelled axes, a dark look and a phone's width.
    fn check_page(&self) {
        assert_eq!(self.post("/se/log", json!({"type": "browser"})), json!([]));
        assert_eq!(
            self.value("[performance.getEntriesByType('resource').length, $$('img').length]"),
            json!([0, 0])
        );
        assert_eq!(
            self.value(
                "$$('.plot').length > 0 && $$('.plot .label').length == 2 * $$('.plot').length"
            ),
            true
        );
        let paper = |scheme| {
            self.emulate(
                "setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            );
            self.value("getComputedStyle(document.body).backgroundColor")
        };
        assert_ne!(paper("dark"), paper("light"));
        self.emulate(
            "setDeviceMetricsOverride",
            json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}),
        );
        assert_eq!(self.value("document.documentElement.scrollWidth"), 360);
        self.emulate("clearDeviceMetricsOverride", json!({}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_reports_work_in_a_browser() {
    let (shell, browser) = (Shell::new(), Browser::start());
    shell.write(
        "p.json",
        json!({"name": HOSTILE, "board": ["ABBC", "ABBC", "DEEF", "DGHF", "I..J"], "par": 80})
            .to_string(),
    );
    let goal_piece = "$('#stage .goal-piece').style.transform";

    browser.open(&shell, "explore p.json");
    assert_eq!(
        (browser.text("h1"), browser.value("document.title")),
        (HOSTILE.into(), HOSTILE.into())
    );
    assert_eq!(
        browser.value("[$$('#exits .class').length, $$('#exits .board').length]"),
        json!([15, 30])
    );
    browser.click("#forward");
    browser.press("body", "\u{e014}\u{e014}\u{e012}"); // Right, right, left.
    assert!(browser.text("#caption").starts_with("2 of 81 moves"));
    browser.press("#slider", "\u{e010}"); // End.
    assert_eq!(
        (browser.value(goal_piece), browser.value("$('#slider').value")),
        ("translate(0px, 3px)".into(), "81".into())
    );
    browser.click("#exits .class:last-child button");
    assert_eq!(browser.text("#play"), "Pause");
    assert!((0..200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !browser.text("#caption").starts_with("0 of 115")
    }));
    browser.click("#last");
    assert!(
        browser.text("#caption").starts_with("115 of 115")
            && browser.value(goal_piece) == "translate(0px, 3px)"
    );
    browser.check_page();

    browser.open(&shell, "batch traditional.txt p.json");
    for _ in 0..2 {
        browser.click("th:nth-child(5) button");
    }
    assert!(browser.text("tbody tr").contains("峰回路转"));
    browser.click("[data-filter='wrong par']");
    assert_eq!(
        browser.value("$$('tbody .name').map((cell) => cell.textContent)"),
        json!([HOSTILE])
    );
    browser.press("#filter", "s");
    assert_eq!(browser.text("#shown"), "No row matches.");
    browser.check_page();

    browser.open(&shell, "census --board 4x4 --empty 2");
    let sets = shell.json("census --board 4x4 --empty 2")["sets"].as_array().unwrap().len();
    assert_eq!(
        browser.value("[$$('tbody tr').length, $$('.gallery .board').length > 0]"),
        json!([sets, true])
    );
    browser.check_page();
}
