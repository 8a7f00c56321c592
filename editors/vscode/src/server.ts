// The connection to `hilsa lsp`, and the commands that it has beyond the protocol.

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  type HandleDiagnosticsSignature,
  LanguageClient,
  type Range,
} from "vscode-languageclient/node";

export const HLSL: { language: string; scheme: string }[] = [
  { language: "hlsl", scheme: "file" },
  { language: "hlsl", scheme: "untitled" },
];

export type Target = "dxil" | "spirv";

/** The compile in which a file is seen. */
export interface Context {
  permutation: string;
  /** The shader and its flags. */
  args: string[];
  tests: { name: string; range: Range }[];
}

export function program(): string {
  return vscode.workspace.getConfiguration("hilsa").get("path") || "hilsa";
}

export function activeShader(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && vscode.languages.match(HLSL, document) ? document : undefined;
}

export class Server {
  private client: LanguageClient | undefined;
  private readonly output = vscode.window.createOutputChannel("hilsa", { log: true });
  private readonly checked = new vscode.EventEmitter<vscode.Uri>();
  /** Fires when a file has been checked: after an edit, or a change of its settings or its permutation. */
  readonly onDidCheck = this.checked.event;

  async restart(): Promise<void> {
    await this.stop();
    const client = new LanguageClient(
      "hilsa",
      { command: program(), args: ["lsp"] },
      {
        documentSelector: HLSL,
        outputChannel: this.output,
        initializationOptions: { args: vscode.workspace.getConfiguration("hilsa").get("args") },
        middleware: {
          handleDiagnostics: (
            uri: vscode.Uri,
            diagnostics: vscode.Diagnostic[],
            next: HandleDiagnosticsSignature,
          ): void => {
            next(uri, diagnostics);
            this.checked.fire(uri);
          },
        },
      },
    );
    this.client = client;
    await client.start().catch(() => void this.offerSettings());
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.stop();
    }
  }

  context(uri: vscode.Uri): Promise<Context | undefined> {
    return this.command("context", uri);
  }

  permutations(uri: vscode.Uri): Promise<string[] | undefined> {
    return this.command("permutations", uri);
  }

  /** `null` goes back to the default. */
  choose(uri: vscode.Uri, permutation: string | null): Promise<unknown> {
    return this.command("choose", uri, permutation);
  }

  listing(uri: vscode.Uri, target: Target): Promise<string | undefined> {
    return this.command("listing", uri, target);
  }

  /** Gives nothing while the server is not running. */
  private async command<T>(name: string, uri: vscode.Uri, ...rest: unknown[]): Promise<T | undefined> {
    if (!this.client?.isRunning()) {
      return undefined;
    }
    const document = this.client.code2ProtocolConverter.asUri(uri);
    return this.client.sendRequest(ExecuteCommandRequest.type, {
      command: `hilsa.${name}`,
      arguments: [document, ...rest],
    });
  }

  private async offerSettings(): Promise<void> {
    const message = `Cannot start '${program()} lsp'. Put hilsa on the PATH, or set hilsa.path.`;
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "hilsa.path");
    }
  }
}
