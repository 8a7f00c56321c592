// hilsa in VS Code. The language server and the debug adapter do the work; this only connects them.

import * as vscode from "vscode";
import { registerListings } from "./listings";
import { registerPermutations } from "./permutations";
import { registerRunning } from "./running";
import { Server } from "./server";

let running: Server | undefined;

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
  const server = new Server();
  running = server;
  subscriptions.push(
    vscode.commands.registerCommand("hilsa.restart", () => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("hilsa") && server.restart()),
    ...registerPermutations(server),
    ...registerListings(server),
    ...registerRunning(server),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
