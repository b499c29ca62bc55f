//! Which paths the tools may open. The core's jail refuses every dot-file, but work on a project
//! needs `.gitignore` and `.github`. So this is the jail's rule again, with a list of exceptions.

use globset::{GlobBuilder, GlobMatcher};
use lesson_common::walk::{Entry, walk_with};
use miniagent::{Jail, Result};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// The dot-files and dot-folders that projects commit. A list of secrets would miss one, so all
/// the others stay closed: `.env`, `.npmrc`, `.ssh`, `.git` and whatever we have not thought of.
const ORDINARY: &str = ".{*ignore,*-version,tool-versions,nvmrc,editorconfig,mailmap,keep,\
    gitattributes,gitkeep,gitmodules,git-blame-ignore-revs,github,gitlab,gitlab-ci.yml,gitea,\
    forgejo,ci,circleci,buildkite,travis.yml,codecov.yml,readthedocs.*,goreleaser.*,\
    pre-commit-*.yaml,husky,changeset,devcontainer,vscode,storybook,agents,cursorrules,\
    env.example,env.sample,env.template,cargo,rustfmt.toml,clippy.toml,clang-*,golangci.*,\
    eslintrc*,prettierrc*,babelrc*,stylelintrc*,mocharc*,swcrc,browserslistrc,markdownlint*,\
    yamllint*,flake8,pylintrc,coveragerc,isort.cfg,ruff.toml,rubocop.yml,rspec,shellcheckrc,\
    htaccess,nojekyll,well-known}";

/// What holds keys even inside an ordinary dot-folder, such as `.cargo/credentials.toml`.
const SECRET: &str = "{credentials*,secrets,secrets.*,mcp.json,*.env,*.key,*.pem}";

static IS_ORDINARY: LazyLock<GlobMatcher> = LazyLock::new(|| matcher(ORDINARY));
static IS_SECRET: LazyLock<GlobMatcher> = LazyLock::new(|| matcher(SECRET));

fn matcher(pattern: &str) -> GlobMatcher {
    let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
    glob.expect("the pattern is a constant").compile_matcher()
}

/// Whether this path, counted from the workspace, is closed to the tools.
pub fn is_closed(path: &Path) -> bool {
    let mut in_dot_folder = false;
    for part in path {
        let is_dotted = part.as_encoded_bytes().starts_with(b".");
        if is_dotted && !IS_ORDINARY.is_match(part) {
            return true;
        }
        if in_dot_folder && IS_SECRET.is_match(part) {
            return true;
        }
        in_dot_folder |= is_dotted;
    }
    false
}

/// The real path for `name`, with its links followed, if every step of the way is open.
pub fn resolve(jail: &Jail, name: &str) -> Result<PathBuf> {
    let refuse = |why: &str| format!("{name:?} {why}. Use a plain path inside the workspace");

    // A model that knows where the workspace is often writes the whole path.
    let relative = Path::new(name).strip_prefix(&jail.root).unwrap_or(Path::new(name));

    let mut path = jail.root.clone();
    for part in relative.components() {
        match part {
            Component::CurDir => continue,
            Component::Normal(part) => path.push(part),
            _ => return Err(refuse("starts outside the workspace, or uses `..`").into()),
        }

        // A file that does not exist yet has no real path. A write would follow a broken link.
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(_) if path.is_symlink() => return Err(refuse("is a broken link").into()),
            Err(_) => path.clone(),
        };
        let Ok(inside) = real.strip_prefix(&jail.root) else {
            return Err(refuse("links outside").into());
        };
        if is_closed(inside) || is_closed(path.strip_prefix(&jail.root)?) {
            return Err(refuse("may hold secrets or git's own data, so it is closed").into());
        }
        path = real;
    }
    Ok(path)
}

/// What is in the folder `start`, with a project's ordinary dot-files.
pub fn walk_project(jail: &Jail, start: &str, recursive: bool) -> Result<Vec<Entry>> {
    walk_with(jail, &resolve(jail, start)?, recursive, is_closed)
}
