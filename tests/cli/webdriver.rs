//! Just enough of WebDriver to use a page as a reader would.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub const PHONE_WIDTH: u32 = 390;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Make {
    Chromium,
    Firefox,
}

impl Make {
    /// The driver, and the words that it prints before its port.
    fn driver(self) -> (&'static str, &'static str) {
        match self {
            Self::Chromium => ("chromedriver", "successfully on port "),
            Self::Firefox => ("geckodriver", "Listening on 127.0.0.1:"),
        }
    }

    /// A headless browser that looks up no host, and saves files in a folder.
    fn capabilities(self, downloads: &Path) -> Value {
        if self == Self::Firefox {
            let prefs = json!({
                "network.dns.disabled": true,
                "network.proxy.type": 0,
                "browser.download.folderList": 2,
                "browser.download.dir": downloads,
                "browser.download.alwaysOpenPanel": false,
                "browser.download.viewableInternally.enabledTypes": "",
            });
            let args = ["-headless", "--width=1200", "--height=1000"];
            return json!({"moz:firefoxOptions": {"args": args, "prefs": prefs}});
        }
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=1200,1000",
        ];
        // Chromium will not start its sandbox as root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        let prefs = json!({
            "download.default_directory": downloads,
            "profile.default_content_setting_values.automatic_downloads": 1,
        });
        json!({
            "goog:chromeOptions": {"args": args, "prefs": prefs},
            "goog:loggingPrefs": {"browser": "ALL"},
        })
    }
}

pub struct Browser {
    pub make: Make,
    /// Whether pages open at a phone's width.
    pub is_phone: bool,
    folder: PathBuf,
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    /// It opens the files of a folder, and saves its downloads there.
    pub fn start(make: Make, folder: PathBuf) -> Self {
        let (program, lead) = make.driver();
        let spawned = Command::new(program).arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = spawned.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port =
            lines.find_map(|line| Some(line.split_once(lead)?.1.trim_end_matches('.').to_owned()));
        std::thread::spawn(move || lines.for_each(drop));
        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let session = format!("http://127.0.0.1:{}/session", port.unwrap());
        let wanted = json!({"capabilities": {"alwaysMatch": make.capabilities(&folder)}});
        let mut browser = Self { make, is_phone: false, folder, driver, agent, session };
        let id = browser.post("", wanted)["sessionId"].take();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        let mut response =
            self.agent.post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let mut answer: Value = response.body_mut().read_json().unwrap();
        assert!(answer["value"]["error"].is_null(), "{answer}");
        answer["value"].take()
    }

    /// Sends a command of Chromium's own protocol.
    pub fn emulate(&self, command: &str, params: Value) {
        let command = format!("Emulation.{command}");
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}));
    }

    pub fn open(&self, name: &str) {
        let visit = |name| {
            self.post(
                "/url",
                json!({"url": format!("file://{}", self.folder.join(name).display())}),
            )
        };
        match (self.is_phone, self.make) {
            (false, _) => visit(name),
            (true, Make::Chromium) => {
                let screen = json!({"width": PHONE_WIDTH, "height": 800, "deviceScaleFactor": 1, "mobile": true});
                self.emulate("setDeviceMetricsOverride", screen);
                visit(name)
            }
            // Firefox's window cannot be so narrow, but a frame can.
            (true, Make::Firefox) => {
                let frame = format!("<iframe src={name} width={PHONE_WIDTH} height=800></iframe>");
                std::fs::write(self.folder.join("frame.html"), frame).unwrap();
                visit("frame.html");
                self.post("/frame", json!({"id": 0}))
            }
        };
    }

    /// The value of an expression, in which `$` finds an element and `$$` finds them all.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)]; return {expression}"
        );
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// The text of each matching element that can be seen, with its spaces made plain.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let texts = format!(
            r"$$({selector:?}).filter((e) => e.checkVisibility({{visibilityProperty: true}})).map((e) => e.textContent.replace(/\s+/g, ' ').trim())"
        );
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.texts(selector).join(" ")
    }

    /// Clicks an element, as a mouse would.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<_> = keys.chars().flat_map(stroke).collect();
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
        );
    }

    /// Moves the mouse to the middle of an element, or taps there on Chromium's phone.
    pub fn point_at(&self, selector: &str) {
        self.value(&format!(
            "$({selector:?}).scrollIntoView({{block: 'center', inline: 'center'}})"
        ));
        let place = self.value(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        let [x, y] = [("left", "right"), ("top", "bottom")].map(|(near, far)| {
            ((place[near].as_f64().unwrap() + place[far].as_f64().unwrap()) / 2.0).round() as i32
        });
        let mut actions = vec![json!({"type": "pointerMove", "x": x, "y": y})];
        let kind = if self.is_phone && self.make == Make::Chromium { "touch" } else { "mouse" };
        if kind == "touch" {
            actions.extend(
                ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0})),
            );
        }
        let pointer = json!({"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions});
        self.post("/actions", json!({"actions": [pointer]}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}
