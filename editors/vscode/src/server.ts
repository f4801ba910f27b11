/** Starting and stopping `rules lsp`, and saying what to do where it is missing. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** The one language server of a window. */
export class LanguageServer {
  private client: LanguageClient | undefined;
  /** The last restart asked for. Each waits for the one before, so that two servers never run at once. */
  private restarting: Promise<void> = Promise.resolve();
  private readonly output = vscode.window.createOutputChannel("Rules");
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/*.{rules,csv}");

  constructor(private readonly extension: vscode.Extension<unknown>) {}

  /** Stops the server if it runs, and starts the program that the settings name. */
  restart(): Promise<void> {
    this.restarting = this.restarting.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.restarting;
  }

  /** The connection to the server, after one more try at starting it if there is none. */
  async runningClient(): Promise<LanguageClient | undefined> {
    await this.restarting;
    if (!this.client?.isRunning()) await this.restart();
    return this.client;
  }

  /** Stops the server for good. */
  async dispose(): Promise<void> {
    await this.restarting;
    await this.stop();
    this.watcher.dispose();
    this.output.dispose();
  }

  private async start(): Promise<void> {
    const command = vscode.workspace.getConfiguration("rules").get<string>("path") || "rules";
    // Windows looks for a program in the working folder first, so that must not be a folder of downloaded rules.
    const options = { cwd: homedir() };
    try {
      // The client library reports a missing program in a programmer's words, and several times.
      await promisify(execFile)(command, ["--version"], { ...options, timeout: 10_000 });
      const client = new LanguageClient(
        "rules",
        "Rules",
        { command, args: ["lsp"], options },
        {
          documentSelector: [{ scheme: "file", language: "rules" }],
          synchronize: { fileEvents: this.watcher },
          outputChannel: this.output,
        },
      );
      await client.start();
      this.client = client;
    } catch (error) {
      this.output.appendLine(`Could not start ${command}: ${String(error)}`);
      void this.explainMissingProgram();
    }
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      this.output.appendLine(`Could not stop the language server: ${String(error)}`);
    }
  }

  private async explainMissingProgram(): Promise<void> {
    const install = "How to install it";
    const locate = "Set its path";
    const answer = await vscode.window.showWarningMessage(
      "Colours work, but errors and live numbers need the rules program, which could not be started.",
      install,
      locate,
    );
    if (answer === install) {
      const readme = vscode.Uri.joinPath(this.extension.extensionUri, "readme.md");
      await vscode.commands.executeCommand("markdown.showPreview", readme);
    } else if (answer === locate) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "rules.path");
    }
  }
}
