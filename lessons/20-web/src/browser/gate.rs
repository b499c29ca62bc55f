//! A page reaches addresses that the model never typed: by redirects, images, scripts and sockets.
//! So Chromium is told to make every connection through this small SOCKS5 proxy, which applies
//! the address rule and then copies bytes both ways. It cannot read what https carries.

use crate::AddressRule;
use miniagent::Result;
use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, atomic::AtomicBool, atomic::Ordering::SeqCst};
use std::{thread, time::Duration};

const CONNECTED: [u8; 10] = [5, 0, 0, 1, 0, 0, 0, 0, 0, 0];
const REFUSED: [u8; 10] = [5, 2, 0, 1, 0, 0, 0, 0, 0, 0];

pub struct Gate {
    pub address: SocketAddr,
    closed: Arc<AtomicBool>,
}

impl Gate {
    pub fn open(rule: AddressRule) -> Result<Gate> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let gate = Gate { address: listener.local_addr()?, closed: Arc::default() };
        let closed = gate.closed.clone();
        thread::spawn(move || {
            for browser in listener.incoming().take_while(|_| !closed.load(SeqCst)).flatten() {
                let rule = rule.clone();
                thread::spawn(move || serve(browser, &rule));
            }
        });
        Ok(gate)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.closed.store(true, SeqCst);
        let _ = TcpStream::connect(self.address); // wakes the thread, so that it sees the flag
    }
}

fn serve(mut browser: TcpStream, rule: &AddressRule) -> Result<()> {
    let (host, port) = read_destination(&mut browser)?;
    let addresses = rule.resolve(&host, port).unwrap_or_default();
    let connect = |address| TcpStream::connect_timeout(address, Duration::from_secs(5)).ok();
    let Some(site) = addresses.iter().find_map(connect) else {
        return Ok(browser.write_all(&REFUSED)?);
    };
    browser.write_all(&CONNECTED)?;

    let from = browser.try_clone()?;
    let to = site.try_clone()?;
    thread::spawn(move || relay(from, to));
    relay(site, browser);
    Ok(())
}

/// The opening of SOCKS5 (RFC 1928), as Chromium speaks it: it always sends the host as text.
fn read_destination(browser: &mut TcpStream) -> Result<(String, u16)> {
    let greeting = read_bytes(browser, 2)?;
    read_bytes(browser, greeting[1])?; // the ways in which it could log in
    browser.write_all(&[5, 0])?; // none is needed
    let [5, 1, 0, 3, length] = read_bytes(browser, 5)?[..] else {
        return Err("not a request to connect to a named host".into());
    };
    let host = String::from_utf8(read_bytes(browser, length)?)?;
    let port = read_bytes(browser, 2)?;
    Ok((host, u16::from_be_bytes([port[0], port[1]])))
}

fn read_bytes(stream: &mut TcpStream, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// When one side closes, we close the other, which ends the opposite relay too.
fn relay(mut from: TcpStream, mut to: TcpStream) {
    let _ = to.set_nodelay(true);
    let _ = io::copy(&mut from, &mut to);
    let _ = to.shutdown(Shutdown::Both);
}
