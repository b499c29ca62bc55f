//! The page's files. They are compiled into the program, so it runs from any folder, and no
//! address can name a file that is not on this list.

pub(crate) const INDEX: &str = include_str!("../page/index.html");

const FILES: &[(&str, &str)] = &[
    ("css/base.css", include_str!("../page/css/base.css")),
    ("css/chat.css", include_str!("../page/css/chat.css")),
    ("css/layout.css", include_str!("../page/css/layout.css")),
    ("css/markdown.css", include_str!("../page/css/markdown.css")),
    ("css/side.css", include_str!("../page/css/side.css")),
    ("icon.svg", include_str!("../page/icon.svg")),
    ("js/api.js", include_str!("../page/js/api.js")),
    ("js/cards.js", include_str!("../page/js/cards.js")),
    ("js/chat.js", include_str!("../page/js/chat.js")),
    ("js/composer.js", include_str!("../page/js/composer.js")),
    ("js/dom.js", include_str!("../page/js/dom.js")),
    ("js/layout.js", include_str!("../page/js/layout.js")),
    ("js/main.js", include_str!("../page/js/main.js")),
    ("js/preview.js", include_str!("../page/js/preview.js")),
    ("js/render.js", include_str!("../page/js/render.js")),
    ("js/run.js", include_str!("../page/js/run.js")),
    ("js/sessions.js", include_str!("../page/js/sessions.js")),
    ("js/subagents.js", include_str!("../page/js/subagents.js")),
    ("js/transcript.js", include_str!("../page/js/transcript.js")),
    ("js/tree.js", include_str!("../page/js/tree.js")),
    ("js/upload.js", include_str!("../page/js/upload.js")),
];

/// A file's content type and text.
pub(crate) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((content_type, text))
}
