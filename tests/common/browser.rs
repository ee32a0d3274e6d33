//! Headless Chromium and Firefox, driven by WebDriver on loopback.

use std::io::{BufRead, BufReader, Write};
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

/// Where `scripts/test.sh` installs geckodriver and axe-core, unless `BROWSER_TOOLS` names a folder.
fn installed(path: &str) -> PathBuf {
    let named = std::env::var_os("BROWSER_TOOLS").map(PathBuf::from);
    named.unwrap_or_else(|| super::repository("target/browser-tools")).join(path)
}

/// A program that a test needs. Without it the test is skipped, except in CI, where it fails.
pub fn tool(name: &str) -> Option<PathBuf> {
    let places = [name.into(), Path::new("/usr/sbin").join(name), installed("bin").join(name)];
    let found = places.iter().find_map(|place| which::which(place).ok());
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
    is_chromium: bool,
    session: String,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `None` where Chromium is not installed: see `tool`.
    pub fn start() -> Option<Self> {
        let (chromium, chromedriver) = (tool("chromium")?, tool("chromedriver")?);
        let profile = tempfile::tempdir().unwrap();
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
        let wanted = json!({
            "acceptInsecureCerts": true,
            "goog:chromeOptions": { "binary": chromium, "args": flags },
            "goog:loggingPrefs": { "browser": "SEVERE" },
        });
        let mut driver = Command::new(chromedriver);
        Some(Self::drive(driver.arg("--port=0"), "successfully on port ", wanted, profile))
    }

    /// The same for Firefox, which cannot `emulate`, `audit` or list its `errors`.
    pub fn firefox() -> Option<Self> {
        let firefox = which::which("firefox").ok().or_else(|| tool("firefox-esr"))?;
        let geckodriver = tool("geckodriver")?;
        let profile = tempfile::tempdir().unwrap();
        let wanted = json!({ "acceptInsecureCerts": true, "moz:firefoxOptions": {
            "binary": firefox,
            "args": ["-headless", "--width=1200", "--height=900"],
            "prefs": { "network.proxy.type": 0, "network.dns.disabled": true },
        }});
        let mut driver = Command::new(geckodriver);
        driver.args(["--port=0", "--profile-root"]).arg(profile.path()).env("HOME", profile.path());
        Some(Self::drive(&mut driver, "Listening on 127.0.0.1:", wanted, profile))
    }

    /// The driver names its port after the words `before_port`.
    fn drive(
        driver: &mut Command,
        before_port: &str,
        wanted: Value,
        profile: tempfile::TempDir,
    ) -> Self {
        let mut driver = driver.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut log = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = log
            .find_map(|line| line.split_once(before_port).map(|(_, port)| port.replace('.', "")))
            .expect("the driver names its port");
        // A driver whose log is not read stops once the pipe is full.
        std::thread::spawn(move || log.for_each(drop));
        let session = format!("http://127.0.0.1:{port}/session");
        let is_chromium = wanted.get("goog:chromeOptions").is_some();
        let mut browser = Self { driver, is_chromium, session, _profile: profile };
        let started = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        browser.post("/timeouts", json!({ "script": 180_000 }));
        browser
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn forget_cookies(&self) {
        self.curl("/cookie").args(["--request", "DELETE"]).output().unwrap();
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
        // Firefox answers `null` while it leaves a page.
        serde_json::from_value::<Option<_>>(self.run(&script)).unwrap().unwrap_or_default()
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

    /// Holds the page, with all that is folded opened, to axe-core's rules: light on a laptop, and
    /// its colours dark on a phone as well. The phone's page must not scroll sideways.
    pub fn audit(&self, page: &str) {
        assert!(self.is_chromium, "an audit needs Chromium");
        let Ok(axe) = std::fs::read_to_string(installed("node_modules/axe-core/axe.min.js")) else {
            return super::skip("axe-core is not installed");
        };
        self.run(&format!("if (!window.axe) {{ {axe}\n}}"));
        self.run("window.folded = document.querySelectorAll('details:not([open])')");
        for (look, width, dark, only) in
            [("phone", 320, true, json!(["color-contrast"])), ("laptop", 1100, false, Value::Null)]
        {
            self.emulate(width, dark);
            self.screenshot(&format!("{page}-{look}"));
            self.run("folded.forEach(one => one.open = true)");
            let violations = self.run(&format!(
                "return axe.run({{ runOnly: {only} ?? undefined, resultTypes: ['violations'], preload: false }})
                    .then(found => found.violations.map(rule => `${{rule.help}}: ${{rule.nodes[0].html}}`))"
            ));
            assert_eq!(violations, json!([]), "{page} on a {look}");
            assert!(!self.scrolls_sideways(), "{page} is too wide for a {look}");
            self.run("folded.forEach(one => one.open = false)");
        }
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
        let mut curl = self.curl(path);
        curl.args(["--data-binary", "@-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut curl = curl.spawn().unwrap();
        curl.stdin.take().unwrap().write_all(body.to_string().as_bytes()).unwrap();
        let reply = curl.wait_with_output().unwrap();
        let mut reply: Value = serde_json::from_slice(&reply.stdout).expect("the driver answers");
        assert!(
            reply["value"].get("error").is_none(),
            "{path} {:.300}: {}",
            body.to_string(),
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
