//! The first Ctrl-C stops the turn. The second ends the program, for a tool that ignores the flag.

use crate::StopFlag;
use miniagent::{Result, console::show};
use std::io::{IsTerminal, Write, stderr, stdin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{process, thread, time::Duration};

/// The status that a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
/// The prompt takes Ctrl-C to mean "clear this line". So after a stop we delay the prompt a little,
/// or a quick second press would only clear the line, and not exit.
const SECOND_PRESS: Duration = Duration::from_millis(700);

pub struct CtrlC {
    stop: StopFlag,
    pressed: Arc<AtomicBool>,
}

impl CtrlC {
    /// From now on, Ctrl-C sets `stop`. A program can do this only once.
    pub fn catch(stop: &StopFlag) -> Result<CtrlC> {
        let ctrl_c = CtrlC { stop: stop.clone(), pressed: Arc::default() };
        let stop = stop.clone();
        let pressed = ctrl_c.pressed.clone();

        ctrlc::set_handler(move || {
            let _ = writeln!(stderr());
            if pressed.swap(true, SeqCst) {
                process::exit(INTERRUPTED.into());
            }
            show("Ctrl-C", "stopping. Press it again to exit");
            stop.stop();
        })?;
        Ok(ctrl_c)
    }

    /// Resets the flag and does one turn's `work`. Returns its exit status, or 130 after Ctrl-C.
    pub fn turn(&self, work: impl FnOnce() -> u8) -> u8 {
        self.pressed.store(false, SeqCst);
        self.stop.reset();
        let status = work();
        if !self.pressed.load(SeqCst) {
            return status;
        }
        if stdin().is_terminal() {
            thread::sleep(SECOND_PRESS);
        }
        INTERRUPTED
    }
}
