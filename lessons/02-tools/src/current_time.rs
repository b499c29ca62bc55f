//! The clock. A model's idea of today is the day that its training ended.

use jiff::{Timestamp, fmt::strtime, tz::TimeZone};
use miniagent::{Result, Tool, Value, json, tool::text_arg};

/// It has the weekday, which models work out badly, and the offset, so that it has one meaning.
const DEFAULT_FORMAT: &str = "%A %Y-%m-%d %H:%M:%S %:z";
const MAX_BYTES: usize = 200;

// A small model copies any example in a description. So the examples are in the errors.
const FORMAT_ADVICE: &str = "Use strftime codes, as in %Y-%m-%d %H:%M";
const ZONE_ADVICE: &str = "Use a name such as Asia/Shanghai, America/New_York or UTC";

pub struct CurrentTime;

impl Tool for CurrentTime {
    fn spec(&self) -> Value {
        json!({
            "name": "current_time",
            "description": "Get the date and time now.",
            "parameters": {
                "type": "object",
                "properties": {
                    "format": {"type": "string", "description": "Optional strftime codes"},
                    "timezone": {
                        "type": "string",
                        "description": "Optional IANA name. The default is the user's zone"
                    }
                }
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        CurrentTime::at(Timestamp::now(), args)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

impl CurrentTime {
    /// What the tool says at the moment `now`. A test can choose that moment.
    pub fn at(now: Timestamp, args: &Value) -> Result<String> {
        let zone = match optional(args, "timezone")? {
            Some(name) => zone_named(name.trim())?,
            None => TimeZone::system(),
        };
        let format = match optional(args, "format")? {
            Some(format) => format,
            None => DEFAULT_FORMAT.to_string(),
        };

        // To strftime, `YYYY-MM-DD` is plain text. It would come back unchanged, as a success.
        // `%%` is no code either: it stands for a percent sign.
        if !format.replace("%%", "").contains('%') {
            return Err(format!("the format {format:?} has no % code. {FORMAT_ADVICE}").into());
        }

        match strtime::format(&format, &now.to_zoned_datetime(zone)) {
            Ok(text) => Ok(text),
            Err(why) => {
                Err(format!("the format {format:?} is bad ({why}). {FORMAT_ADVICE}").into())
            }
        }
    }
}

/// Names only. `UTC+8` is east of London to a person and west of it to POSIX, so we don't guess.
fn zone_named(name: &str) -> Result<TimeZone> {
    match TimeZone::get(name) {
        Ok(zone) => Ok(zone),
        Err(_) => Err(format!("{name:?} is no time zone. {ZONE_ADVICE}").into()),
    }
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
    if text.trim().is_empty() {
        return Ok(None);
    }
    Ok(Some(text))
}
