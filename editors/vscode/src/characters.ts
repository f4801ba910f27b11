/** Choosing whose numbers the hovers and inlay hints show. */

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, RequestType } from "vscode-languageclient/node";

/** Offers the characters of the open file's book, and tells the server which one was picked. */
export async function pickCharacter(client: LanguageClient): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "rules" || document.uri.scheme !== "file") {
    void vscode.window.showInformationMessage("Open a saved .rules file to pick a character for it.");
    return;
  }

  const uri = client.code2ProtocolConverter.asUri(document.uri);
  const { characters, current } = await client.sendRequest(charactersRequest, { uri });
  const offers = [...characters, null].map((name) => ({
    name,
    label: name ?? "No pick",
    description: name === current ? "shown now" : "",
    detail: name === null ? "The file's own character, or else a blank one" : "",
  }));
  const picked = await vscode.window.showQuickPick(offers, { placeHolder: "Whose numbers should be shown?" });
  if (!picked) return;

  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "rules.useCharacter",
    arguments: [uri, picked.name],
  });
}

/** The characters that a file can be read with, and the one in use. */
interface Characters {
  characters: string[];
  current: string | null;
}

const charactersRequest = new RequestType<{ uri: string }, Characters, void>("rules/characters");
