//! On Windows a program's family is a *job object*, which its children join too. The system ends
//! a job when its last handle closes, so the family ends even if the agent is killed.

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use std::{io, process::Command};

/// The program gets a hidden console. So our Ctrl-C and our code page are not shared with it.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub struct Family;

impl Family {
    pub fn spawn(command: Command) -> io::Result<(Box<dyn ChildWrapper>, Family)> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject);
        Ok((command.spawn()?, Family))
    }

    pub fn ask_to_end(&mut self) {}

    /// Killing the child ends its whole job, so there is nothing to do here, and nothing to tell.
    pub fn end(&mut self) -> bool {
        false
    }
}
