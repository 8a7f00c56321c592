// Running shaders on the CPU: the debug adapter, and "run" and "debug" above each test.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { program, type Server } from "./server";

const RUN = "hilsa.runTest";
const DEBUG = "hilsa.debugTest";

interface Test {
  uri: vscode.Uri;
  name: string;
  args: string[];
}

async function lenses(server: Server, { uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const { tests = [], args = [] } = (await server.context(uri)) ?? {};
  return tests.flatMap(({ name, range: { start } }) => {
    const range = new vscode.Range(start.line, start.character, start.line, start.character);
    const test: Test = { uri, name, args };
    return [
      new vscode.CodeLens(range, { title: "run", command: RUN, arguments: [test] }),
      new vscode.CodeLens(range, { title: "debug", command: DEBUG, arguments: [test] }),
    ];
  });
}

/** VS Code saves the files before it starts a task or a debugger. */
function run({ uri, name, args }: Test): Thenable<unknown> {
  const scope = vscode.workspace.getWorkspaceFolder(uri) ?? vscode.TaskScope.Workspace;
  const cwd = dirname(uri.fsPath);
  const execution = new vscode.ProcessExecution(program(), ["test", ...args, "--exact", name], { cwd });
  const task = new vscode.Task({ type: "hilsa", test: name }, scope, name, "hilsa", execution);
  task.presentationOptions = { clear: true, showReuseMessage: false };
  return vscode.tasks.executeTask(task);
}

function debug({ uri, name, args }: Test): Thenable<unknown> {
  const launch = { type: "hilsa", request: "launch", name, test: name, args, cwd: dirname(uri.fsPath) };
  return vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), launch);
}

function adapter({ workspaceFolder }: vscode.DebugSession): vscode.DebugAdapterDescriptor {
  return new vscode.DebugAdapterExecutable(program(), ["dap"], { cwd: workspaceFolder?.uri.fsPath });
}

export function registerRunning(server: Server): vscode.Disposable[] {
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: (listener: (event: undefined) => void): vscode.Disposable =>
      server.onDidCheck(() => listener(undefined)),
    provideCodeLenses: (document: vscode.TextDocument): Promise<vscode.CodeLens[]> => lenses(server, document),
  };
  return [
    vscode.languages.registerCodeLensProvider({ language: "hlsl", scheme: "file" }, provider),
    vscode.commands.registerCommand(RUN, run),
    vscode.commands.registerCommand(DEBUG, debug),
    vscode.debug.registerDebugAdapterDescriptorFactory("hilsa", { createDebugAdapterDescriptor: adapter }),
  ];
}
