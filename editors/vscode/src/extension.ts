/** The extension's entry: its commands, and the life of the language server. */

import * as vscode from "vscode";

import { pickCharacter } from "./characters";
import { LanguageServer } from "./server";

let server: LanguageServer | undefined;

/** Called by the editor when the first .rules file opens. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = new LanguageServer(context.extension);
  server = started;
  context.subscriptions.push(
    vscode.commands.registerCommand("rules.restartServer", () => started.restart()),
    vscode.commands.registerCommand("rules.pickCharacter", async () => {
      const client = await started.runningClient();
      if (client) await pickCharacter(client);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("rules.path")) await started.restart();
    }),
  );
  await started.restart();
}

/** Called by the editor when it closes. */
export async function deactivate(): Promise<void> {
  await server?.dispose();
}
