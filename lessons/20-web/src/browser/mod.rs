//! `browser`: one tab of the user's own Chromium, for pages that need scripts, clicks or forms.
//!
//! `chromium.rs` starts the program and `tab.rs` talks to it. `page.js` runs inside each page.
//! `gate.rs` applies the address rule to every connection that the browser makes.

mod chromium;
mod gate;
mod tab;

pub use chromium::find_chromium;

use crate::{AddressRule, limit::Limit, text, web_url};
use base64::{Engine, prelude::BASE64_STANDARD};
use lesson_common::{args::flag, files::unused_path};
use miniagent::tool::number_arg;
use miniagent::{Config, Jail, Result, Tool, Value, executor::clip, json, tool::text_arg};
use std::{fs, io::Write, path::PathBuf, sync::Mutex};
use tab::Tab;

const ACTIONS: [&str; 5] = ["open", "read", "click", "type", "screenshot"];

/// Chromium starts at the first `open`, with an empty profile, and ends when this is dropped.
pub struct Browser {
    /// Or what to install. A missing browser must not keep the other tools from working.
    program: Result<PathBuf, String>,
    rule: AddressRule,
    jail: Jail,
    limit: Limit,
    /// There is one tab, so calls take turns.
    tab: Mutex<Option<Tab>>,
}

impl Tool for Browser {
    fn spec(&self) -> Value {
        json!({"name": "browser", "description": "Use a page that needs scripts, clicks or forms.",
            "parameters": {"type": "object", "required": ["action"], "properties": {
                "action": {"type": "string", "enum": ACTIONS},
                "url": {"type": "string", "description": "For open"},
                "element": {"type": "integer", "description": "For click and type: its [number]"},
                "text": {"type": "string", "description": "For type; or an option to choose"},
                "submit": {"type": "boolean", "description": "For type: then press Enter"},
                "confirm": {"type": "boolean", "description": "Answer OK to a dialog"},
                "offset": {"type": "integer", "description": "For read: to continue a long page"},
                "path": {"type": "string", "description": "For screenshot: a new .png file"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        self.limit.stop.check()?;
        let mut slot = self.tab.lock().map_err(|_| "the browser has crashed")?;
        let result = self.act(&mut slot, args);
        // A browser that hung or died is ended here, and the next `open` starts a new one.
        slot.take_if(|tab| tab.broken);
        result
    }

    /// Even `open` runs a page's scripts, and changes what the next call will see.
    fn only_reads(&self, args: &Value) -> bool {
        args["action"] == "read"
    }
}

impl Browser {
    pub fn new(config: &Config, rule: &AddressRule, limit: &Limit) -> Result<Browser> {
        Ok(Browser {
            program: find_chromium(config).map_err(|error| error.to_string()),
            rule: rule.clone(),
            jail: config.jail()?,
            limit: limit.clone(),
            tab: Mutex::new(None),
        })
    }

    fn act(&self, slot: &mut Option<Tab>, args: &Value) -> Result<String> {
        let action = text_arg(args, "action")?;
        if !ACTIONS.contains(&action.as_str()) {
            return Err(format!("`action` is {action:?}. Use one of {ACTIONS:?}").into());
        }

        let mut url = String::new();
        if action == "open" {
            url = self.checked(&text_arg(args, "url")?)?;
            if slot.is_none() {
                *slot = Some(Tab::start(&self.program.clone()?, &self.rule, &self.limit.stop)?);
            }
        }
        let tab = slot.as_mut().ok_or("no page is open. Use the action `open` first")?;
        tab.begin(self.limit.time, flag(args, "confirm")?);

        match action.as_str() {
            "open" => tab.open(&url)?,
            "click" => tab.click(element(args)?)?,
            "type" => {
                tab.type_text(element(args)?, &text_arg(args, "text")?, flag(args, "submit")?)?
            }
            "screenshot" => return self.screenshot(tab, args),
            _ => return self.read(tab, number_arg(args, "offset")?.unwrap_or(0)),
        }
        // The model wants to see the result of its action, so this saves a step.
        self.read(tab, 0)
    }

    /// The gate is what enforces the rule. Asking here as well gives the model the reason.
    fn checked(&self, address: &str) -> Result<String> {
        let url = web_url(address)?;
        let port = url.port_or_known_default().unwrap_or_default();
        let rule = self.rule.clone();
        self.limit.run(move || {
            rule.resolve(url.host_str().unwrap_or_default(), port)?;
            Ok(url.into())
        })
    }

    fn read(&self, tab: &mut Tab, offset: usize) -> Result<String> {
        let frame = tab.frame()?;
        if let Some(address) = frame["unreachableUrl"].as_str() {
            self.checked(address)?;
            return Err(format!("{address} did not load. Check the address, or try another").into());
        }
        let address = clip(frame["url"].as_str().unwrap_or_default(), 500);
        let page = text::page(&tab.read()?, offset)?;
        Ok(format!("Page: {address}\n{}{page}", clip(&std::mem::take(&mut tab.notes), 350)))
    }

    fn screenshot(&self, tab: &mut Tab, args: &Value) -> Result<String> {
        let name = match args["path"] {
            Value::Null => self.jail.name_of(&unused_path(&self.jail.root, "screenshot", ".png")),
            _ => text_arg(args, "path")?,
        };
        let path = self.jail.resolve(&name)?;
        if !name.to_lowercase().ends_with(".png") || path.exists() {
            return Err("give a `path` that ends in .png and does not exist yet".into());
        }

        let shot = tab.send("Page.captureScreenshot", json!({"format": "png"}))?;
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default())?;
        fs::create_dir_all(path.parent().unwrap_or(&self.jail.root))?;
        fs::File::create_new(&path)?.write_all(&png)?;
        Ok(format!("Saved {name}"))
    }
}

/// Models write 3, "3" and "[3]", and mean the same by each.
fn element(args: &Value) -> Result<usize> {
    let number = args["element"].to_string().trim_matches(['"', '[', ']']).parse();
    Ok(number.map_err(|_| "give `element` as a whole number")?)
}
