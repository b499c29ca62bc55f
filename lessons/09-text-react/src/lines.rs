//! If the inner model streams, we pass on whole lines, and none from an invented observation.

use crate::label::{Label, first_label};
use miniagent::{Model, OnText, Reply, Request, Result};

pub(crate) fn ask(model: &dyn Model, request: &Request, on_text: OnText) -> Result<Reply> {
    let mut inventing = false;
    let mut pass_on = |line: &str| {
        if first_label(line).is_some_and(|found| found.label == Label::Observation) {
            inventing = true;
        }
        if inventing { Ok(()) } else { on_text(line) }
    };

    let mut line = String::new();
    let reply = model.chat(request, &mut |piece| {
        for part in piece.split_inclusive('\n') {
            line += part;
            if line.ends_with('\n') {
                pass_on(&line)?;
                line.clear();
            }
        }
        Ok(())
    })?;

    if !line.is_empty() {
        pass_on(&(line + "\n"))?;
    }
    Ok(reply)
}
