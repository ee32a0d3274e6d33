//! Headless Chromium, driven through chromedriver on loopback.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const LEFT: &str = "\u{e012}";

/// The key under which WebDriver names an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// A program that a test needs. Without it the test is skipped, except in CI, where it fails.
pub fn tool(name: &str) -> Option<PathBuf> {
    let found = which::which(name).or_else(|_| which::which(format!("/usr/sbin/{name}"))).ok();
    if found.is_none() {
        super::skip(&format!("{name} is not installed"));
    }
    found
}

/// Waits until `probe` gives something.
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(180);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub struct Browser {
    driver: Child,
    session: String,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `None` where Chromium is not installed: see `tool`.
    pub fn start() -> Option<Self> {
        let (chromium, chromedriver) = (tool("chromium")?, tool("chromedriver")?);
        let profile = tempfile::tempdir().unwrap();
        let mut driver = Command::new(chromedriver)
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map_while(Result::ok)
            .find_map(|line| {
                line.split_once("successfully on port ").map(|(_, n)| n.replace('.', ""))
            })
            .expect("chromedriver names its port");

        let profile_flag = format!("--user-data-dir={}", profile.path().display());
        let mut flags = vec![
            "--headless",
            "--hide-scrollbars",
            "--disable-gpu",
            "--disable-quic",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1200,900",
            &profile_flag,
        ];
        if rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox");
        }
        let wanted = json!({ "capabilities": { "alwaysMatch": {
            "acceptInsecureCerts": true,
            "goog:chromeOptions": { "binary": chromium, "args": flags },
            "goog:loggingPrefs": { "browser": "SEVERE" },
        }}});
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver, session, _profile: profile };
        let started = browser.post("", wanted);
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        Some(browser)
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn open_file(&self, path: &Path) {
        self.open(&format!("file://{}", path.display()));
    }

    /// Runs the body of a function in the page, and gives what it returns.
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// The visible text of every element that the CSS selector finds.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let script =
            format!("return {found}.filter(e => e.checkVisibility()).map(e => e.innerText)");
        serde_json::from_value(self.run(&script)).unwrap()
    }

    /// The text of the first visible match, once there is one.
    pub fn text(&self, selector: &str) -> String {
        eventually(selector, || self.texts(selector).into_iter().next())
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    /// Types into an element. A file input takes paths, one a line.
    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({ "text": text }));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|stroke| json!({ "type": stroke, "value": key }))
        });
        let keyboard =
            json!({ "type": "key", "id": "keys", "actions": strokes.collect::<Value>() });
        self.post("/actions", json!({ "actions": [keyboard] }));
    }

    /// Shows the page at this width in CSS pixels, light or dark.
    pub fn emulate(&self, width: u32, dark: bool) {
        let size =
            json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", size);
        let scheme =
            json!({ "name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" } });
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": [scheme] }));
    }

    pub fn scrolls_sideways(&self) -> bool {
        self.run(
            "const page = document.documentElement; return page.scrollWidth > page.clientWidth",
        ) == true
    }

    /// Script errors and refusals by the content security policy, since the last call.
    pub fn errors(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({ "type": "browser" }));
        log.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    /// Saves the whole page as `NAME.png` in the folder that `SCREENSHOTS` names, if it is set.
    pub fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        let shot =
            self.devtools("Page.captureScreenshot", json!({ "captureBeyondViewport": true }));
        let png = base64::engine::general_purpose::STANDARD.decode(shot["data"].as_str().unwrap());
        super::write(&Path::new(&folder).join(format!("{name}.png")), png.unwrap());
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found[ELEMENT].as_str().unwrap())
    }

    fn devtools(&self, command: &str, params: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.curl(path).args(["--data-binary", &body.to_string()]).output().unwrap();
        let mut reply: Value = serde_json::from_slice(&reply.stdout).expect("chromedriver answers");
        assert!(
            reply["value"].get("error").is_none(),
            "{path} {body}: {}",
            reply["value"]["message"]
        );
        reply["value"].take()
    }

    fn curl(&self, path: &str) -> Command {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--noproxy", "*", "--header", "Content-Type: application/json"]);
        curl.arg(format!("{}{path}", self.session));
        curl
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.curl("").args(["--request", "DELETE"]).output();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
