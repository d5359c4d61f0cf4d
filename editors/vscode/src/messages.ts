// Messages and progress. Both may quote a model or a file, so neither may become a link.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

/** A notification makes a link of `[words](command:...)`, which would run that command. */
export function inert(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** A message with no button is cut to one line, and only an error stays until it is read. */
export function say(type: lsp.MessageType, text: string, button = "OK") {
  return type === lsp.MessageType.Info
    ? vscode.window.showInformationMessage(inert(text), button)
    : vscode.window.showErrorMessage(inert(text), button);
}

/** In a dialog, since a notification would slide away while the job waits. The last choice is no. */
export async function choose({ message, actions = [] }: lsp.ShowMessageRequestParams) {
  const items = actions.map(({ title }, at) => ({ title, isCloseAffordance: at === actions.length - 1 }));
  const chosen = await vscode.window.showInformationMessage(inert(message), { modal: true }, ...items);
  return actions.find((it) => it.title === chosen?.title) ?? null;
}

interface Toast {
  report(message: string): void;
  close(): void;
}

/** The library puts progress in the status bar, where Cancel is out of sight. */
export class Progress {
  private readonly jobs = new Map<lsp.ProgressToken, Toast | undefined>();

  constructor(private readonly cancel: (token: lsp.ProgressToken) => void) {}

  report(token: lsp.ProgressToken, message: string): void {
    const toast = this.jobs.get(token) ?? this.open(token);
    this.jobs.set(token, toast);
    toast.report(inert(message));
    this.announce();
  }

  /** Until the job's next report. */
  hide(token: lsp.ProgressToken): void {
    this.jobs.get(token)?.close();
    this.jobs.set(token, undefined);
  }

  end(...tokens: lsp.ProgressToken[]): void {
    for (const token of tokens) {
      this.jobs.get(token)?.close();
      this.jobs.delete(token);
    }
    this.announce();
  }

  endAll(): void {
    this.end(...this.jobs.keys());
  }

  private announce(): void {
    void vscode.commands.executeCommand("setContext", "suture.busy", this.jobs.size > 0);
  }

  private open(token: lsp.ProgressToken): Toast {
    const toast: Toast = { report: () => undefined, close: () => undefined };
    const closed = new Promise<void>((resolve) => (toast.close = resolve));
    const location = vscode.ProgressLocation.Notification;
    void vscode.window.withProgress({ location, title: "suture", cancellable: true }, (bar, stop) => {
      toast.report = (message) => {
        bar.report({ message });
      };
      stop.onCancellationRequested(() => {
        this.cancel(token);
      });
      return closed;
    });
    return toast;
  }
}
