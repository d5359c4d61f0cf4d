// The commands. What to change, and whether a change is sound, is for `suture lsp` to decide.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { say } from "./messages";
import { Review } from "./review";
import { Server } from "./server";

/** The argument of the server's commands. With no range, it stands for the whole project. */
interface Selection {
  uri: string;
  range?: lsp.Range;
  version?: number;
  instruction?: string;
}

let server: Server | undefined;
let lastRequest = "";

export function activate(context: vscode.ExtensionContext): void {
  const review = new Review();
  const started = new Server(review, {
    executeCommand: async (command, args, next): Promise<unknown> => {
      const selection = args[0] as Selection | undefined;
      if (command !== "suture.edit" || !selection || selection.instruction) {
        return next(command, args);
      }
      if (selection.range) {
        void next("suture.readAhead", args);
      }
      const instruction = await ask(selection);
      return instruction?.trim() ? next(command, [{ ...selection, instruction }]) : undefined;
    },
  });
  server = started;

  const send = async (command: string, isAboutSelection: boolean) => {
    const selection = selected(isAboutSelection);
    if (await review.bringForward()) {
      void say(lsp.MessageType.Info, "Accept or reject this change first.");
    } else if (!selection) {
      void say(lsp.MessageType.Warning, "suture needs a file with a name, or an open folder.");
    } else if (await started.ready(true)) {
      await vscode.commands.executeCommand(command, selection);
    }
  };
  context.subscriptions.push(
    ...review.register(),
    vscode.commands.registerCommand("suture.request", () => send("suture.edit", true)),
    vscode.commands.registerCommand("suture.repair", () => send("suture.fixTests", false)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.ready(false)),
    vscode.workspace.onDidChangeConfiguration(async (changed) => {
      if (changed.affectsConfiguration("suture.path")) {
        await started.stop();
        await started.ready(false);
      }
    }),
  );
  review.withdraw(); // a reloaded window may have restored the tabs of a preview
  void started.ready(false);
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

function selected(withRange: boolean): Selection | undefined {
  const editor = vscode.window.activeTextEditor;
  const isSelected = withRange && editor?.selection.isEmpty === false;
  if (editor?.document.uri.scheme !== "file") {
    const folder = vscode.workspace.workspaceFolders?.[0];
    return folder && !isSelected ? { uri: folder.uri.toString() } : undefined;
  }
  const { uri, version } = editor.document;
  const { start, end } = editor.selection;
  const range = lsp.Range.create(start.line, start.character, end.line, end.character);
  return isSelected ? { uri: uri.toString(), range, version } : { uri: uri.toString() };
}

async function ask({ uri, range }: Selection): Promise<string | undefined> {
  let where = "the whole project";
  if (range) {
    const first = range.start.line + 1;
    const last = range.end.line + (range.end.character ? 1 : 0);
    const name = vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
    where = `${name}, ${last > first ? `lines ${first} to ${last}` : `line ${first}`}`;
  }
  const typed = await vscode.window.showInputBox({
    title: `suture: ${where}`,
    placeHolder: "What should change?",
    value: lastRequest, // selected, so typing replaces it, and a declined one can be reworded
    ignoreFocusOut: true,
  });
  lastRequest = typed ?? lastRequest;
  return typed;
}
