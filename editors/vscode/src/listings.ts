// A shader's DXIL or SPIR-V beside it, in a read-only document that follows the source.

import * as vscode from "vscode";
import { activeShader, type Server, type Target } from "./server";

const SCHEME = "hilsa-listing";
const EXTENSIONS: Record<Target, string> = { dxil: "dxil", spirv: "spv" };
/** A listing takes a whole compile, so it waits for a pause in the typing. */
const PAUSE_MS = 500;

/** The query holds the shader's URI, and the fragment the target. */
function listingUri(shader: vscode.Uri, target: Target): vscode.Uri {
  const path = `${shader.path}.${EXTENSIONS[target]}`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: shader.toString(), fragment: target });
}

async function show(target: Target): Promise<void> {
  const shader = activeShader();
  if (shader) {
    const listing = await vscode.workspace.openTextDocument(listingUri(shader.uri, target));
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(listing, SCHEME), options);
  }
}

export function registerListings(server: Server): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  /** While the shader does not compile, its last listing stays, so that the reader does not lose the place. */
  const latest = new Map<string, string>();
  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    try {
      const listing = (await server.listing(vscode.Uri.parse(uri.query), uri.fragment as Target)) ?? "";
      latest.set(uri.toString(), listing);
      return listing;
    } catch (error) {
      const last = latest.get(uri.toString());
      return last ? `; Out of date: the shader does not compile.\n${last}` : (error as Error).message;
    }
  }

  let timer: NodeJS.Timeout | undefined;
  function refreshSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const { document } of vscode.window.visibleTextEditors) {
        if (document.uri.scheme === SCHEME) {
          changed.fire(document.uri);
        }
      }
    }, PAUSE_MS);
  }

  return [
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    vscode.commands.registerCommand("hilsa.showDxil", () => show("dxil")),
    vscode.commands.registerCommand("hilsa.showSpirv", () => show("spirv")),
    vscode.window.onDidChangeVisibleTextEditors(refreshSoon),
    server.onDidCheck(refreshSoon),
  ];
}
