//! The extension for VS Code, in `editors/vscode`.

use std::path::Path;

use xshell::{Shell, cmd};

use crate::{Outcome, VERSION, tools};

const FOLDER: &str = "editors/vscode";

pub fn lint(shell: &Shell) -> Outcome {
    run_script(shell, &["lint"])
}

/// Writes `hilsa.vsix` into `folder`.
pub fn package(shell: &Shell, folder: &Path) -> Outcome {
    let manifest: serde_json::Value = serde_json::from_str(&shell.read_file(format!("{FOLDER}/package.json"))?)?;
    if manifest["version"] != VERSION {
        return Err(format!("the version in {FOLDER}/package.json should be {VERSION}").into());
    }
    let file = shell.create_dir(folder)?.join("hilsa.vsix");
    run_script(shell, &["package", "--", "--out", &file.to_string_lossy()])
}

fn run_script(shell: &Shell, arguments: &[&str]) -> Outcome {
    let node = tools::install_conda(shell, "node", &["nodejs=22"])?;
    let _path = shell.push_env("PATH", format!("{}/bin:{}", node.display(), shell.var("PATH")?));
    let _directory = shell.push_dir(FOLDER);
    cmd!(shell, "npm ci --ignore-scripts --no-audit --no-fund").run()?;
    Ok(cmd!(shell, "npm run {arguments...}").run()?)
}
