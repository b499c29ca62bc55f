//! The jail's policy for work on a project. By default the jail closes every dot-file, but such work
//! needs `.gitignore` and `.github`.

use globset::{Glob, GlobMatcher};
use miniagent::Jail;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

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

static IS_ORDINARY: LazyLock<GlobMatcher> =
    LazyLock::new(|| Glob::new(ORDINARY).expect("valid").compile_matcher());

/// The same jail, with ordinary dot-files open. Names that hold secrets stay closed.
pub fn project_jail(jail: &Jail) -> Jail {
    let mut jail = jail.clone();
    jail.is_open_dot_file = |name| IS_ORDINARY.is_match(name);
    jail.respell = |path| as_stored(&path).unwrap_or(path);
    jail
}

/// `é` can be one character, or an `e` and an accent, as in a name from a Mac. Both look the same.
/// So if nothing has this very name, we look for the other spelling.
fn as_stored(path: &Path) -> Option<PathBuf> {
    let wanted = path.file_name()?.to_str()?;
    if wanted.is_ascii() || path.symlink_metadata().is_ok() {
        return None;
    }
    let mut entries = path.parent()?.read_dir().ok()?.flatten();
    let same = entries.find(|entry| entry.file_name().to_string_lossy().nfc().eq(wanted.nfc()))?;
    Some(same.path())
}
