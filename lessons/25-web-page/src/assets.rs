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
    ("js/approvals.js", include_str!("../page/js/approvals.js")),
    ("js/call.js", include_str!("../page/js/call.js")),
    ("js/cards.js", include_str!("../page/js/cards.js")),
    ("js/chat.js", include_str!("../page/js/chat.js")),
    ("js/clicks.js", include_str!("../page/js/clicks.js")),
    ("js/composer.js", include_str!("../page/js/composer.js")),
    ("js/dialog.js", include_str!("../page/js/dialog.js")),
    ("js/dom.js", include_str!("../page/js/dom.js")),
    ("js/focus.js", include_str!("../page/js/focus.js")),
    ("js/layout.js", include_str!("../page/js/layout.js")),
    ("js/main.js", include_str!("../page/js/main.js")),
    ("js/pages.js", include_str!("../page/js/pages.js")),
    ("js/preview.js", include_str!("../page/js/preview.js")),
    ("js/render.js", include_str!("../page/js/render.js")),
    ("js/scroll.js", include_str!("../page/js/scroll.js")),
    ("js/server.js", include_str!("../page/js/server.js")),
    ("js/sessions.js", include_str!("../page/js/sessions.js")),
    ("js/storage.js", include_str!("../page/js/storage.js")),
    ("js/story.js", include_str!("../page/js/story.js")),
    ("js/subagents.js", include_str!("../page/js/subagents.js")),
    ("js/theme.js", include_str!("../page/js/theme.js")),
    ("js/tree-keys.js", include_str!("../page/js/tree-keys.js")),
    ("js/tree.js", include_str!("../page/js/tree.js")),
    ("js/upload.js", include_str!("../page/js/upload.js")),
    ("js/watch.js", include_str!("../page/js/watch.js")),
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
