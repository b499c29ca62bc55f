//! Mermaid diagrams. Each goes out as an `<img>`: inside one, a browser runs no script and loads
//! nothing, whatever the SVG says.

use crate::{code::render_code, flowchart, html::escape};
use base64::prelude::{BASE64_STANDARD, Engine};
use mermaid_rs_renderer::{DiagramKind, LayoutConfig, Theme};
use mermaid_rs_renderer::{compute_layout, parse_mermaid_strict, render_svg};
use miniagent::{Result, tools::files::read::plain_line_ends};
use std::{collections::HashSet, sync::mpsc, thread, time::Duration};

/// The work of laying a diagram out grows much faster than its size.
const MAX_BYTES: usize = 8_000;
const MAX_PARTS: usize = 120;
const MAX_TIME: Duration = Duration::from_secs(30);

/// Mermaid's own words, and the starts of lines that only say how a diagram should look.
const KEYWORDS: &str = "graph td tb lr rl bt subgraph end sequencediagram participant actor as \
    note over left right of alt else opt loop par and autonumber activate deactivate classdiagram \
    statediagram v2 state erdiagram pie showdata title gantt section after done active crit \
    mindmap timeline journey xychart beta x y axis bar line o br direction";
const STYLES: [&str; 6] = ["%%", "style ", "classDef ", "linkStyle ", "click ", "dateFormat "];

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
            let (code, why) = (render_code(source, "mermaid"), error.to_string());
            format!(r#"{code}<p class="note">This diagram was not drawn: {}</p>"#, escape(&why))
        }
    }
}

/// Draws on a thread of its own, so that a panic or a slow layout costs only diagrams.
fn draw_apart(source: &str) -> Result<String> {
    if source.len() > MAX_BYTES {
        return Err(format!("it is over {MAX_BYTES} bytes long").into());
    }
    let (sender, receiver) = mpsc::channel();
    let source = plain_line_ends(source.trim_start_matches('\u{feff}'));
    // The layout recurses once for each level of nesting, and running out of stack ends a process.
    let with_big_stack = thread::Builder::new().stack_size(64 * 1024 * 1024);
    with_big_stack.spawn(move || sender.send(draw(source)).ok())?;
    receiver.recv_timeout(MAX_TIME).map_err(|_| "its layout failed or took too long")?
}

fn draw(mut source: String) -> Result<String> {
    let header = source.lines().flat_map(|line| line.split("%%").take(1)).flat_map(words).next();
    if matches!(header, Some("graph" | "flowchart")) {
        source = flowchart::simplify(&source)?;
    }
    let graph = parse_mermaid_strict(&source)?.graph;
    check_nothing_skipped(&source, &format!("{graph:?}"))?;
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
    let no_tasks = graph.kind == DiagramKind::Gantt && graph.gantt_tasks.is_empty();
    if no_tasks || !svg.contains("<text") {
        return Err("it has nothing to show".into());
    }
    Ok(svg)
}

/// The library skips what it cannot read, and a wrong picture is worse than none. So each word of
/// the source must be somewhere in what the library has `read`.
fn check_nothing_skipped(source: &str, read: &str) -> Result<()> {
    let known = format!("{KEYWORDS} {read}").replace("\\n", " ").to_lowercase();
    let known: HashSet<&str> = words(&known).collect();
    for line in source.lines().map(str::trim) {
        let is_read =
            words(&line.to_lowercase().replace("\\n", " ")).all(|word| known.contains(word));
        if !is_read && !STYLES.iter().any(|start| line.starts_with(start)) {
            return Err(format!("{line:?} is not understood").into());
        }
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with(char::is_alphabetic))
}
