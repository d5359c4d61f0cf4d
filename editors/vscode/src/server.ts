// Start `suture lsp`, and connect it to the window.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { choose, inert, Progress, say } from "./messages";
import { Proposal, Review } from "./review";

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { sutureReview: true };
  }
}

export class Server {
  private client?: Client;
  private starting: Promise<unknown> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("suture", { log: true });
  private readonly progress = new Progress((token) => {
    void this.client?.sendNotification(lsp.WorkDoneProgressCancelNotification.type, { token });
  });

  constructor(
    private readonly review: Review,
    private readonly middleware: lsp.Middleware,
  ) {}

  /** Whether it runs. If the user `asked` for something and it can't, they are told why. */
  ready(asked: boolean): Promise<boolean> {
    const started = this.starting.then(() => this.start(asked));
    this.starting = started.catch(() => undefined);
    return started;
  }

  async stop(): Promise<void> {
    await this.starting;
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch(() => undefined);
  }

  private async start(asked: boolean): Promise<boolean> {
    if (this.client?.isRunning()) {
      return true;
    }
    if (!vscode.workspace.isTrusted) {
      const text = "suture runs compilers on a project, so it needs a folder that you trust.";
      return offer(asked, text, "Manage Workspace Trust", "workbench.trust.manage");
    }
    const command = program();
    // Not the project's folder, in which Windows would look for the program first.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ["--version"], { ...options, timeout: 60_000 });
      await this.client?.dispose().catch(() => undefined);
      this.client = this.connected({ command, args: ["lsp"], options });
      await this.client.start();
      return true;
    } catch (error) {
      this.log.error(String(error));
      const text =
        (error as NodeJS.ErrnoException).code === "ENOENT"
          ? `The program "${command}" wasn't found. To install suture, run "pipx install ." in a ` +
            "clone of its repository. If you have it already, set its path."
          : `"${command}" didn't start. The Output panel, under "suture", says why.`;
      return offer(asked, text, "Set the Path", "workbench.action.openSettings", "suture.path");
    }
  }

  private connected(executable: lsp.Executable): Client {
    const client = new Client("suture", "suture", executable, {
      // Every file, since an edit must know all unsaved text.
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      // The next request starts it again.
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, message: "suture stopped. Ask again." }),
      },
      middleware: {
        ...this.middleware,
        workspace: { handleApplyEdit: async (params, next) => unseen(params) ?? next(params, NEVER) },
        handleWorkDoneProgress: (token, params, next) => {
          if (params.kind === "end") {
            this.progress.end(token);
            this.review.withdraw(token);
            next(token, params);
          } else {
            this.progress.report(token, params.message ?? "");
          }
        },
      },
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Stopped) {
        this.progress.endAll();
        this.review.withdraw();
      }
    });
    client.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) => {
      void say(type, message);
    });
    client.onRequest(lsp.ShowMessageRequest.type, choose);
    client.onRequest("suture/input", async ({ title, prompt, value }: Record<string, string>) => {
      const options = { title, prompt: inert(prompt ?? ""), value, ignoreFocusOut: true };
      return (await vscode.window.showInputBox(options)) ?? null;
    });
    client.onRequest("suture/review", (proposal: Proposal) => {
      this.progress.hide(proposal.token);
      return this.review.show(proposal);
    });
    return client;
  }
}

const NEVER = new vscode.CancellationTokenSource().token;

function program(): string {
  const given = vscode.workspace.getConfiguration("suture").get("path", "").trim();
  return given.replace(/^~(?=[/\\])/, homedir) || "suture";
}

/** The library checks a file's version, unless the edit was made for the file on disk. */
function unseen({ edit }: lsp.ApplyWorkspaceEditParams): lsp.ApplyWorkspaceEditResult | undefined {
  const unsaved = vscode.workspace.textDocuments.filter((it) => it.isDirty);
  const isUnseen = edit.documentChanges
    ?.filter((it) => lsp.TextDocumentEdit.is(it))
    .filter((it) => it.textDocument.version === null)
    .map((it) => vscode.Uri.parse(it.textDocument.uri).fsPath)
    .some((path) => unsaved.some((it) => it.uri.fsPath === path));
  const failureReason = "a file has changes that suture has not seen";
  return isUnseen ? { applied: false, failureReason } : undefined;
}

function offer(asked: boolean, text: string, button: string, ...command: [string, ...string[]]) {
  if (asked) {
    void say(lsp.MessageType.Warning, text, button).then(
      (chosen) => chosen && vscode.commands.executeCommand(...command),
    );
  }
  return false;
}
