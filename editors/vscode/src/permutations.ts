// The status bar's item that names the permutation in use, and the picker behind it.

import * as vscode from "vscode";
import { activeShader, type Server } from "./server";

const PICK = "hilsa.pickPermutation";

export function registerPermutations(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("permutation", vscode.StatusBarAlignment.Right, 101);
  item.name = "HLSL permutation";
  item.command = PICK;

  async function update(): Promise<void> {
    const shader = activeShader();
    const context = shader && (await server.context(shader.uri));
    if (shader !== activeShader()) {
      return;
    }
    if (context) {
      item.text = `$(versions) ${context.permutation}`;
      item.tooltip = `hilsa ${context.args.join(" ")}`;
      item.show();
    } else {
      item.hide();
    }
  }

  return [
    item,
    vscode.commands.registerCommand(PICK, () => pick(server)),
    vscode.window.onDidChangeActiveTextEditor(update),
    server.onDidCheck((uri) => uri.toString() === activeShader()?.uri.toString() && update()),
  ];
}

async function pick(server: Server): Promise<void> {
  const uri = activeShader()?.uri;
  if (!uri) {
    return;
  }
  const [context, labels = []] = await Promise.all([server.context(uri), server.permutations(uri)]);
  const choices = labels.map((label) => ({ label, description: label === context?.permutation ? "in use" : "" }));
  const reset = { label: "$(discard) Default", description: "the first, with the errors of every entry point" };
  const choice = await vscode.window.showQuickPick([...choices, reset], { placeHolder: "Check this file as" });
  if (choice) {
    await server.choose(uri, choice === reset ? null : choice.label);
  }
}
