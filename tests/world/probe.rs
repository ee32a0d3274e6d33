use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant, SystemTime};

fn main() {
    let start = Instant::now();
    std::thread::sleep(Duration::from_secs(3600));
    let (_sender, receiver) = std::sync::mpsc::channel::<()>();
    let _ = receiver.recv_timeout(Duration::from_millis(1));
    print!("{} {} ", start.elapsed().as_secs() / 60, RandomState::new().hash_one(0));
    print!("{} {}", SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos(), std::process::id());
}
