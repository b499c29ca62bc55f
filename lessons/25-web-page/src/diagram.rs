//! Mermaid diagrams. Each goes out as an `<img>`: inside one, a browser runs no script and loads
//! nothing, whatever the SVG says.

use crate::{code::render_code, html::escape};
use base64::prelude::{BASE64_STANDARD, Engine};
use mermaid_rs_renderer::{DiagramKind, LayoutConfig, Theme};
use mermaid_rs_renderer::{compute_layout, parse_mermaid_strict, render_svg};
use miniagent::Result;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// The work of laying a diagram out grows much faster than its size.
const MAX_BYTES: usize = 8_000;
const MAX_PARTS: usize = 120;
const MAX_TIME: Duration = Duration::from_secs(30);

/// Held while drawing, so that diagrams never take more than one core.
static DRAWING: Mutex<()> = Mutex::new(());

/// Each source, and its SVG.
static DRAWN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
const MAX_KEPT: usize = 200;

/// The library's own slices are all one grey.
const SLICES: [&str; 6] = ["#7cc4a0", "#f0bd6a", "#8db4e8", "#e89a92", "#bfa0dd", "#b5bf7a"];

/// Renders Mermaid as a picture or, if there can be none, as its source and the reason.
pub fn render_diagram(source: &str) -> String {
    match draw_apart(source) {
        Ok(svg) => {
            let address = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg));
            let description = escape(source);
            format!(r#"<figure class="diagram"><img src="{address}" alt="{description}"></figure>"#)
        }
        Err(error) => {
            let (code, why) = (render_code(source, "mermaid"), escape(&error.to_string()));
            format!(r#"{code}<p class="note">This diagram was not drawn: {why}</p>"#)
        }
    }
}

/// Draws on a thread of its own, so that a panic or a slow layout costs only diagrams.
fn draw_apart(source: &str) -> Result<String> {
    if source.len() > MAX_BYTES {
        return Err(format!("it is over {MAX_BYTES} bytes long").into());
    }
    let (sender, receiver) = mpsc::channel();
    let source = source.to_string();
    // The layout recurses once for each level of nesting, and running out of stack ends a process.
    let with_big_stack = thread::Builder::new().stack_size(64 * 1024 * 1024);
    with_big_stack.spawn(move || sender.send(draw_once(source)).ok())?;
    receiver.recv_timeout(MAX_TIME).map_err(|_| "its layout failed or took too long")?
}

fn draw_once(source: String) -> Result<String> {
    let drawn = || DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
    // One that is already drawn need not wait behind a slow one.
    if let Some(svg) = drawn().get(&source) {
        return Ok(svg.clone());
    }
    let asked = Instant::now();
    let _drawing = DRAWING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(svg) = drawn().get(&source) {
        return Ok(svg.clone());
    }
    if asked.elapsed() > MAX_TIME {
        return Err("nobody is waiting for it any more".into());
    }
    let svg = draw(&source)?;
    let mut drawn = drawn();
    if drawn.len() >= MAX_KEPT {
        drawn.clear();
    }
    drawn.insert(source, svg.clone());
    Ok(svg)
}

fn draw(source: &str) -> Result<String> {
    let graph = parse_mermaid_strict(source.trim_start_matches('\u{feff}'))?.graph;
    // In these a number sizes the work: `columns 9999999999` would use up the server's memory.
    if matches!(graph.kind, DiagramKind::Block | DiagramKind::Radar) {
        return Err("block and radar diagrams are not supported".into());
    }
    if graph.nodes.len() + graph.edges.len() > MAX_PARTS {
        return Err(format!("it has over {MAX_PARTS} boxes and arrows").into());
    }
    let mut theme = Theme::modern();
    theme.background = "transparent".to_string();
    theme.pie_colors = std::array::from_fn(|index| SLICES[index % SLICES.len()].to_string());
    // The server's fonts are not the browser's, so measuring them would be no better than a guess.
    let mut config = LayoutConfig { fast_text_metrics: true, ..LayoutConfig::default() };
    // Or these would be stretched to the width of the page.
    config.pie.use_max_width = false;
    config.mindmap.use_max_width = false;
    config.gitgraph.use_max_width = false;
    let svg = render_svg(&compute_layout(&graph, &theme, &config), &theme, &config);

    // The parser skips the lines that it cannot read, and may be left with nothing to draw.
    let no_data = match graph.kind {
        DiagramKind::Pie => graph.pie_slices.is_empty(),
        DiagramKind::Gantt => graph.gantt_tasks.is_empty(),
        DiagramKind::XYChart => graph.xychart.series.is_empty(),
        _ => false,
    };
    if no_data || !svg.contains("<text") {
        return Err("none of its lines could be read".into());
    }
    Ok(svg)
}
