//! The clock. A model's idea of today is the day that its training ended.

use jiff::{Timestamp, fmt::strtime, tz::TimeZone};
use miniagent::{Result, Tool, Value, json, tool::text_arg};

/// With the weekday, since models work that out badly, and the offset, so that it has one meaning.
const DEFAULT_FORMAT: &str = "%A %Y-%m-%d %H:%M:%S %:z";
const MAX_BYTES: usize = 200;

pub struct CurrentTime;

impl Tool for CurrentTime {
    fn spec(&self) -> Value {
        json!({"name": "current_time", "description": "Get the date and time now.",
            "parameters": {"type": "object", "properties": {
                "format": {"type": "string", "description": "Optional strftime, as in %H:%M"},
                "timezone": {"type": "string",
                    "description": "Optional, as in Asia/Shanghai. The default is the user's"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        CurrentTime::at(Timestamp::now(), args)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

impl CurrentTime {
    /// What the tool says at the moment `now`. Tests choose their moment.
    pub fn at(now: Timestamp, args: &Value) -> Result<String> {
        let zone = match optional(args, "timezone")? {
            Some(name) => zone_named(name.trim())?,
            None => TimeZone::system(),
        };
        let format = optional(args, "format")?.unwrap_or(DEFAULT_FORMAT.to_string());
        let advice = "Use strftime codes, as in %Y-%m-%d %H:%M";
        // To strftime, `YYYY-MM-DD` is plain text. It would come back unchanged, as a success.
        if !format.replace("%%", "").contains('%') {
            return Err(format!("the format {format:?} has no % code. {advice}").into());
        }
        let text = strtime::format(&format, &now.to_zoned_datetime(zone));
        Ok(text.map_err(|error| format!("the format {format:?} is bad ({error}). {advice}"))?)
    }
}

/// Names only. `UTC+8` is east of London to a person and west of it to POSIX, so we don't guess.
fn zone_named(name: &str) -> Result<TimeZone> {
    let advice = "Use a name such as Asia/Shanghai, America/New_York or UTC";
    Ok(TimeZone::get(name).map_err(|_| format!("{name:?} is no time zone. {advice}"))?)
}

/// Models leave an argument out in three ways: they omit it, or send `null`, or send `""`.
fn optional(args: &Value, name: &str) -> Result<Option<String>> {
    if args[name].is_null() {
        return Ok(None);
    }
    let text = text_arg(args, name)?;
    if text.len() > MAX_BYTES {
        return Err(format!("`{name}` is over {MAX_BYTES} bytes long. Shorten it").into());
    }
    Ok(if text.trim().is_empty() { None } else { Some(text) })
}
