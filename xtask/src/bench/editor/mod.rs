//! The language server's latency and memory, as the editor sees them.
//!
//! Fifty files are opened. In each in turn, a statement is typed letter by letter and then deleted. Every edit waits for
//! its diagnostics and is followed by one request, and each statement by those that may search the whole project.

mod client;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use xshell::Shell;

use self::client::{Client, uri};
use super::{HILSA, SCRATCH};
use crate::Outcome;

const FILES: usize = 50;
const EDITS: usize = 10_000;
const STATEMENT: &str = "float2 probe = normalize(float3(1, 2, 3)).xy;";
/// After each statement. It is long enough for the server to start what it does while nobody types.
const PAUSE: Duration = Duration::from_millis(120);

const AT_THE_CURSOR: [&str; 3] = ["textDocument/completion", "textDocument/signatureHelp", "textDocument/codeAction"];
const AT_A_NAME: [&str; 7] = [
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/documentHighlight",
    "textDocument/documentSymbol",
    "textDocument/semanticTokens/full",
    "textDocument/foldingRange",
    "textDocument/inlayHint",
];
const ACROSS_THE_PROJECT: [&str; 3] = ["textDocument/references", "textDocument/rename", "workspace/symbol"];

struct File {
    path: PathBuf,
    text: String,
    sites: Vec<Site>,
}

/// A statement that assigns to a name, after which another can be typed.
struct Site {
    line: usize,
    /// The columns of that name, and of the first that is read.
    columns: [usize; 2],
}

/// `project` is a folder, and then DXC's arguments for its files. With none, it is copies of the benchmark's shaders.
pub fn run(shell: &Shell, project: &[String]) -> Outcome {
    let root = shell.current_dir().join(project.first().map_or_else(|| copies(shell), |folder| Ok(folder.into()))?);
    let files = choose_files(shell, &root.canonicalize()?)?;
    let mut client = Client::start(&shell.current_dir().join(HILSA), &root, project.get(1..).unwrap_or_default())?;
    let mut broken = 0;
    for File { path, text, .. } in &files {
        let document = json!({ "uri": uri(path), "languageId": "hlsl", "text": text });
        broken += client.tell("textDocument/didOpen", json!({ "textDocument": document }))?.min(1);
    }

    let mut memory = vec![(0, client.megabytes("VmRSS")?)];
    let (mut edits, mut turns) = (0, (0..).zip(files.iter().cycle()));
    for milestone in [EDITS / 10, EDITS / 2, EDITS] {
        while let Some((turn, file)) = (edits < milestone).then(|| turns.next()).flatten() {
            edits += type_statement(&mut client, file, &file.sites[turn * 7 % file.sites.len()])?;
            std::thread::sleep(PAUSE);
        }
        memory.push((edits, client.megabytes("VmRSS")?));
    }

    println!("\n{} files are open, of which {broken} had errors at first.", files.len());
    println!(
        "\n| waiting for | count | median, ms | 95th percentile, ms | slowest, ms |\n| --- | --: | --: | --: | --: |"
    );
    for (method, times) in &mut client.times {
        times.sort_by(f64::total_cmp);
        let [median, high, slowest] = [50, 95, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
        let name = method.trim_start_matches("textDocument/").replace("did", "diagnostics after did");
        println!("| {name} | {} | {median:.1} | {high:.1} | {slowest:.1} |", times.len());
    }
    println!("\n| after so many edits | resident, MB |\n| --: | --: |");
    memory.iter().for_each(|(edits, megabytes)| println!("| {edits} | {megabytes:.0} |"));
    println!("\nThe peak is {:.0} MB.", client.megabytes("VmHWM")?);
    Ok(())
}

/// Gives how many edits that took.
fn type_statement(client: &mut Client, file: &File, site: &Site) -> Outcome<usize> {
    let document = json!({ "uri": uri(&file.path) });
    let position = |(line, character): (usize, usize)| json!({ "line": line, "character": character });
    let range = |start, end| json!({ "start": position(start), "end": position(end) });
    let edit = |client: &mut Client, start, end, text: &str| {
        let changes = json!([{ "range": range(start, end), "text": text }]);
        client.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))
    };
    // No request minds the parameters of the others.
    let request = |at, range: Value| {
        let context = json!({ "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 });
        json!({ "textDocument": document, "position": position(at), "range": range, "context": context,
                "newName": "renamed_by_the_benchmark", "query": "light" })
    };
    let (line, [written, read]) = (site.line + 1, site.columns.map(|column| (site.line, column)));
    let screen = range((line.saturating_sub(50), 0), (line + 50, 0));

    edit(client, (line, 0), (line, 0), "\n")?;
    for (column, method) in (0..STATEMENT.len()).zip(AT_THE_CURSOR.iter().chain(&AT_A_NAME).cycle()) {
        edit(client, (line, column), (line, column), &STATEMENT[column..=column])?;
        let cursor = (line, column + 1);
        let at_cursor = AT_THE_CURSOR.contains(method).then(|| request(cursor, range(cursor, cursor)));
        client.ask(method, at_cursor.unwrap_or_else(|| request(read, screen.clone())))?;
    }
    edit(client, (line, 0), (line + 1, 0), "")?;
    for (method, at) in ACROSS_THE_PROJECT.into_iter().zip([read, written, written]) {
        client.ask(method, request(at, Value::Null))?;
    }
    Ok(STATEMENT.len() + 2)
}

fn copies(shell: &Shell) -> Outcome<PathBuf> {
    let folder = PathBuf::from(format!("{SCRATCH}/editor"));
    shell.remove_path(&folder)?;
    for path in shell.read_dir("benches")? {
        let (name, text) = (path.file_name().ok_or("a file has a name")?.display(), shell.read_file(&path)?);
        shell.write_file(folder.join(name.to_string()), &text)?;
        if path.extension().is_some_and(|ending| ending == "hlsl") {
            (1..FILES / 2).try_for_each(|copy| shell.write_file(folder.join(format!("{copy}-{name}")), &text))?;
        }
    }
    Ok(folder)
}

/// Shaders and headers that have statements, spread evenly over the project in the order of their paths.
fn choose_files(shell: &Shell, root: &Path) -> Outcome<Vec<File>> {
    let (mut due, mut files) = (vec![root.to_owned()], Vec::new());
    while let Some(path) = due.pop() {
        if path.is_dir() && !path.is_symlink() {
            due.extend(shell.read_dir(path)?.into_iter().rev());
        } else if path.extension().is_some_and(|ending| ending == "hlsl" || ending == "hlsli") {
            let text = String::from_utf8_lossy(&shell.read_binary_file(&path)?).into_owned();
            let sites: Vec<_> = text.lines().enumerate().filter_map(site).collect();
            files.extend((!sites.is_empty()).then_some(File { path, text, sites }));
        }
    }
    let count = files.len();
    let chosen = (0..).zip(files).filter(|(index, _)| index * FILES / count != (index + 1) * FILES / count);
    let chosen: Vec<_> = chosen.map(|(_, file)| file).collect();
    if chosen.is_empty() { Err(format!("'{}' has no shaders", root.display()).into()) } else { Ok(chosen) }
}

/// Takes a line such as `  float3 color = albedo * light;`.
fn site((line, text): (usize, &str)) -> Option<Site> {
    let (declaration, value) = text.trim_end().strip_suffix(';')?.split_once(" = ")?;
    let is_local = text.starts_with([' ', '\t']) && declaration.trim_start().starts_with("float") && text.is_ascii();
    let read = declaration.len() + " = ".len() + value.find(char::is_alphabetic)?;
    is_local.then_some(Site { line, columns: [declaration.len() - 1, read] })
}
