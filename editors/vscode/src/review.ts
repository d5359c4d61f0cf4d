// The preview: a diff of each file, and a side bar with the notes, the choices and the hunks.
import * as vscode from "vscode";

interface Hunk {
  start: number;
  stop: number;
  lines: string[];
}

interface File {
  name: string;
  lines: string[];
  hunks: Hunk[];
}

export interface Proposal {
  token: string;
  request: string;
  notes: string[];
  candidate: number;
  candidates: number;
  canRetry: boolean;
  files: File[];
  leftOut: number[];
}

export interface Decision {
  action: "accept" | "reject" | "retry" | "next" | "previous";
  leftOut?: number[];
  hint?: string;
}

class Row extends vscode.TreeItem {
  override tooltip = ""; // it would cover the next row
  hunks?: Hunk[];
  children?: Row[];
}

const SCHEME = "suture";
const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

export class Review implements vscode.TreeDataProvider<Row>, vscode.TextDocumentContentProvider {
  private readonly rowsChanged = new vscode.EventEmitter<undefined>();
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChangeTreeData = this.rowsChanged.event;
  readonly onDidChange = this.textChanged.event;
  private readonly view = vscode.window.createTreeView("suture.review", {
    treeDataProvider: this,
    manageCheckboxStateManually: true,
  });
  private open?: { proposal: Proposal; answer: (decision: Decision) => void };
  private leftOut = new Set<Hunk>();
  /** Part of each address, since VS Code keeps the text of an earlier preview for a while. */
  private serial = 0;

  register(): vscode.Disposable[] {
    const command = vscode.commands.registerCommand;
    return [
      this.view,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      ...(["accept", "reject", "next", "previous"] as const).map((action) =>
        command(`suture.review.${action}`, () => this.decide({ action })),
      ),
      command("suture.review.retry", () => this.retry()),
      command("suture.review.reveal", (file: File, hunk?: Hunk) => this.reveal(file, hunk)),
      this.view.onDidChangeCheckboxState(({ items }) => {
        this.tick(items);
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        const isOurs = (tab: vscode.Tab) => previewed(tab)?.authority === String(this.serial);
        if (closed.some(isOurs) && !tabs().some(isOurs)) {
          void this.decide({ action: "reject" });
        }
      }),
    ];
  }

  async show(proposal: Proposal): Promise<Decision> {
    const decided = new Promise<Decision>((answer) => (this.open = { proposal, answer }));
    this.serial += 1;
    this.leftOut = new Set(this.hunks().filter((_, number) => proposal.leftOut.includes(number)));
    const { candidate, candidates, request, notes } = proposal;
    this.view.title = candidates > 1 ? `Candidate ${candidate} of ${candidates}` : "Review";
    this.view.message = [`“${request}”`, ...notes].join(" • ");
    this.rowsChanged.fire(undefined);
    void vscode.commands.executeCommand("setContext", "suture.reviewing", true);
    await this.bringForward();
    return decided;
  }

  /** Says whether there is a review to bring forward. */
  async bringForward(): Promise<boolean> {
    const file = this.open?.proposal.files[0];
    if (file) {
      await this.reveal(file);
      await vscode.commands.executeCommand("suture.review.focus", { preserveFocus: true });
    }
    return file !== undefined;
  }

  /** The job has ended without an answer. With no token, all jobs have. */
  withdraw(token?: unknown): void {
    if (token === undefined || token === this.open?.proposal.token) {
      void this.decide({ action: "reject" });
    }
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const file = this.open?.proposal.files.find((it) => `/${it.name}` === uri.path);
    const taken = file?.hunks.filter((it) => uri.query === "after" && !this.leftOut.has(it));
    const lines = [...(file?.lines ?? [])];
    for (const hunk of taken?.reverse() ?? []) {
      lines.splice(hunk.start, hunk.stop - hunk.start, hunk.lines.join(""));
    }
    return lines.join("");
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(parent?: Row): Row[] {
    if (parent || !this.open) {
      return parent?.children ?? [];
    }
    const { files, candidate, candidates, canRetry } = this.open.proposal;
    const [all, modifier] = [this.hunks().length, process.platform === "darwin" ? "Cmd" : "Ctrl"];
    const part = this.leftOut.size ? ` ${all - this.leftOut.size} of ${all}` : "";
    const next = `${candidate < candidates ? "Next" : "Another"} candidate`;
    return [
      choice("accept", `Accept${part}`, "check", `${modifier}+Enter`),
      choice("reject", "Reject", "close", `${modifier}+Shift+Backspace`),
      ...(canRetry ? [choice("retry", "Try again with a hint…", "comment")] : []),
      ...(canRetry ? [choice("next", next, "arrow-right")] : []),
      ...(candidate > 1 ? [choice("previous", "Previous candidate", "arrow-left")] : []),
      ...files.map((file) => this.row(file)),
    ];
  }

  private row(file: File, hunk?: Hunk): Row {
    const row = new Row(hunk ? `Line ${hunk.start + 1}` : file.name);
    row.hunks = hunk ? [hunk] : file.hunks;
    row.checkboxState = row.hunks.some((it) => !this.leftOut.has(it)) ? Checked : Unchecked;
    row.command = { command: "suture.review.reveal", title: "Show", arguments: [file, row.hunks[0]] };
    if (hunk) {
      row.description = gist(file, hunk);
    } else {
      row.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
      row.children = file.hunks.map((it) => this.row(file, it));
    }
    return row;
  }

  private hunks(): Hunk[] {
    return this.open?.proposal.files.flatMap((file) => file.hunks) ?? [];
  }

  private tick(rows: readonly [Row, vscode.TreeItemCheckboxState][]): void {
    for (const [row, state] of rows) {
      for (const hunk of row.hunks ?? []) {
        this.leftOut[state === Checked ? "delete" : "add"](hunk);
      }
    }
    this.rowsChanged.fire(undefined);
    for (const file of this.open?.proposal.files ?? []) {
      this.textChanged.fire(this.address(file, "after"));
    }
  }

  private address(file: File, side: "before" | "after"): vscode.Uri {
    const authority = String(this.serial);
    return vscode.Uri.from({ scheme: SCHEME, authority, path: `/${file.name}`, query: side });
  }

  private async reveal(file: File, hunk = file.hunks[0]): Promise<void> {
    const above = file.hunks.filter((it) => hunk && it.start < hunk.start && !this.leftOut.has(it));
    const shift = above.reduce((sum, it) => sum + it.lines.length - (it.stop - it.start), 0);
    const line = (hunk?.start ?? 0) + shift;
    const options = { preview: false, selection: new vscode.Range(line, 0, line, 0) };
    const sides = [this.address(file, "before"), this.address(file, "after")];
    await vscode.commands.executeCommand("vscode.diff", ...sides, `${file.name} (proposed)`, options);
  }

  private async retry(): Promise<void> {
    const asked = this.open;
    const placeHolder = "What should be different?";
    const hint = await vscode.window.showInputBox({ title: "suture: try again", placeHolder });
    if (hint !== undefined && asked === this.open) {
      await this.decide({ action: "retry", hint });
    }
  }

  private async decide(decision: Decision): Promise<void> {
    const open = this.open;
    const leftOut = this.hunks().flatMap((hunk, number) => (this.leftOut.has(hunk) ? [number] : []));
    this.open = undefined;
    try {
      await vscode.commands.executeCommand("setContext", "suture.reviewing", false);
      await vscode.window.tabGroups.close(tabs().filter(previewed));
      if (open) {
        await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
      }
    } finally {
      open?.answer({ ...decision, leftOut });
    }
  }
}

function tabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

function previewed({ input }: vscode.Tab): vscode.Uri | undefined {
  const isOurs = input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
  return isOurs ? input.modified : undefined;
}

function choice(action: Decision["action"], label: string, icon: string, keys?: string): Row {
  const command = { command: `suture.review.${action}`, title: label };
  const iconPath = new vscode.ThemeIcon(icon);
  return Object.assign(new Row(label), { description: keys, iconPath, command });
}

function gist(file: File, hunk: Hunk): string {
  const [sign, lines] = hunk.lines.length
    ? ["+", hunk.lines]
    : ["−", file.lines.slice(hunk.start, hunk.stop)];
  return `${sign} ${lines.join(" ").replace(/\s+/g, " ").trim().slice(0, 200)}`;
}
