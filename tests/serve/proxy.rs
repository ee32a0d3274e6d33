//! The documented nginx set-up: TLS, and a sub-path.

use std::process::{Child, Command, Stdio};

use crate::common::browser::{eventually, tool};
use crate::common::greet::RIGHT;
use crate::common::{folder, write};
use crate::serve::server::{CODE, Server, curl, post};

pub struct Proxy {
    nginx: Child,
    /// Ends in `/check/`.
    pub url: String,
    certificate: String,
    _folder: tempfile::TempDir,
}

impl Proxy {
    pub fn before(server: &Server) -> Option<Self> {
        let (nginx, openssl) = (tool("nginx")?, tool("openssl")?);
        let location =
            include_str!("../../docs/nginx.conf").replace("127.0.0.1:8080", &server.address);
        let folder = folder(&[("location.conf", location)]);
        let make_certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
            -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem";
        let made = Command::new(openssl)
            .args(make_certificate.split_whitespace())
            .current_dir(&folder)
            .output();
        assert!(made.unwrap().status.success());

        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|use_| format!("{use_}_temp_path {use_};"));
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{ access_log off; {} server {{
                listen {address} ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
                include location.conf;
            }} }}",
            scratch.concat()
        );
        write(&folder.path().join("nginx.conf"), settings);
        let mut command = Command::new(nginx);
        command
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(folder.path())
            .stdin(Stdio::null());
        let certificate = folder.path().join("certificate.pem").display().to_string();
        let url = format!("https://{address}/check/");
        let proxy = Self { nginx: command.spawn().unwrap(), url, certificate, _folder: folder };
        eventually("nginx", || std::net::TcpStream::connect(address).ok());
        Some(proxy)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.nginx.kill();
        let _ = self.nginx.wait();
    }
}

#[test]
fn curl_works_through_nginx_and_the_cookie_is_for_tls_alone() {
    let server = Server::start(&["--behind-proxy", "--code", CODE]);
    let Some(proxy) = Proxy::before(&server) else { return };
    let trust = ["--cacert", &proxy.certificate];
    let code = format!("code={CODE}");
    let reply = post(&format!("{}check", proxy.url), RIGHT, &[trust[0], trust[1], "-F", &code]);
    reply.assert(200, "10 / 10");
    assert!(reply.header("set-cookie").ends_with("; Secure"));
    let report = format!("{}{}", proxy.url, reply.header("content-location"));
    curl(&[trust[0], trust[1], &report]).assert(200, "10 / 10");
}

#[test]
fn forwarded_addresses_count_only_behind_a_proxy() {
    for (options, neighbour) in [(&["--behind-proxy"][..], 303), (&[], 429)] {
        let server = Server::start(&[&["--rate=1", "--code", CODE], options].concat());
        let upload = |from: &str| {
            let (from, code) = (format!("X-Forwarded-For: {from}"), format!("code={CODE}"));
            server.post("upload", RIGHT, &["-H", &from, "-F", &code, "-F", "client=ann"]).status
        };
        assert_eq!(upload("192.0.2.1"), 303);
        assert_eq!(upload("192.0.2.9, 192.0.2.1"), 429);
        assert_eq!(upload("192.0.2.2"), neighbour);
    }
}
