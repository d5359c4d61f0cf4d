"""The least of an editor: it speaks the protocol itself, and counts columns in UTF-16."""

import json
import queue
import re
import subprocess
import threading


def edited(text, edits):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]

    def offset(position):
        start = starts[position["line"]]
        units = text[start:].encode("utf-16-le")[: 2 * position["character"]]
        return start + len(units.decode("utf-16-le"))

    spans = [(offset(e["range"]["start"]), offset(e["range"]["end"]), e["newText"]) for e in edits]
    for start, end, new in reversed(spans):
        text = text[:start] + new + text[end:]
    return text


def lines(first, last):
    return {"start": {"line": first - 1, "character": 0}, "end": {"line": last, "character": 0}}


EDITS = {"documentChanges": True, "resourceOperations": ["create"]}
ACTIONS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
ABLE = {
    "window": {"workDoneProgress": True},
    "workspace": {"applyEdit": True, "workspaceEdit": EDITS},
    "textDocument": {"codeAction": ACTIONS},
}


class Client:
    """Like Helix, it applies an edit's files in turn, and stops at one that has changed."""

    def __init__(self, command, root, patience=60, able=ABLE):
        self.answers, self.questions = [], []
        """What the user says to each question or review, and what they were asked."""
        self.texts, self.versions = {}, {}
        self.messages, self.edits, self.progress = [], [], []
        self._patience, self._number, self._inbox = patience, 0, queue.SimpleQueue()
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        hello = {"processId": None, "rootUri": root.as_uri(), "capabilities": able}
        self.capabilities = self.request("initialize", hello)["result"]["capabilities"]
        self.notify("initialized", {})

    def close(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        return self.process.wait(self._patience)

    def type(self, path, text, *, quietly=False):
        """Open or change a buffer. `quietly` holds back the news, as editors do for a moment."""
        uri = path.as_uri()
        is_new, self.texts[uri] = uri not in self.texts, text
        self.versions[uri] = self.versions.get(uri, -1) + 1
        if is_new:
            document = {"uri": uri, "version": 0, "languageId": "", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": document})
        elif not quietly:
            self._sync(uri)

    def text(self, path):
        return self.texts[path.as_uri()]

    def actions(self, path, first, last=None, **context):
        params = {
            "textDocument": {"uri": path.as_uri()},
            "range": lines(first, last or first),
            "context": {"diagnostics": [], **context},
        }
        return self.request("textDocument/codeAction", params)["result"]

    def choose(self, title, path, first, last=None, **context):
        (action,) = [a for a in self.actions(path, first, last, **context) if title in a["title"]]
        return self.request("workspace/executeCommand", action["command"])

    def command(self, name, path, first, last, **more):
        argument = {"uri": path.as_uri(), "range": lines(first, last), **more}
        return self.request("workspace/executeCommand", {"command": name, "arguments": [argument]})

    def finish(self):
        """How the next job to end did so."""
        while (self._take().get("params") or {}).get("value", {}).get("kind") != "end":
            pass
        return self.progress[-1]["value"]["message"]

    def message(self):
        """The next message, which follows the end of its job's progress."""
        while not self.messages:
            self._take()
        return self.messages.pop(0)

    def request(self, method, params):
        self._number += 1
        self._send(id=self._number, method=method, params=params)
        while (message := self._take()).get("id") != self._number:
            pass
        return message

    def notify(self, method, params):
        self._send(method=method, params=params)

    def _sync(self, uri):
        document = {"uri": uri, "version": self.versions[uri]}
        change = {"textDocument": document, "contentChanges": [{"text": self.texts[uri]}]}
        self.notify("textDocument/didChange", change)

    def _take(self):
        message = self._inbox.get(timeout=self._patience)
        assert message, "The server ended."
        method, params = message.get("method"), message.get("params")
        if method == "window/showMessage":
            self.messages.append(params["message"])
        elif method == "$/progress":
            self.progress.append(params)
        elif method == "workspace/applyEdit":
            self._send(id=message["id"], result=self._apply(params["edit"]))
        elif method in ("suture/review", "window/showMessageRequest"):
            self.questions.append(params)
            self._send(id=message["id"], result=self.answers.pop(0))
        elif method and "id" in message:
            self._send(id=message["id"], result=None)
        return message

    def _apply(self, edit):
        changes = edit.get("documentChanges") or [
            {"textDocument": {"uri": uri, "version": self.versions.get(uri)}, "edits": edits}
            for uri, edits in edit["changes"].items()
        ]
        for index, change in enumerate(changes):
            if "edits" not in change:
                continue
            uri = change["textDocument"]["uri"]
            if change["textDocument"]["version"] != self.versions.get(uri):
                self._sync(uri)
                return {"applied": False, "failedChange": index}
            if uri in self.texts:
                self.texts[uri] = edited(self.texts[uri], change["edits"])
                self.versions[uri] += 1
                self._sync(uri)
        self.edits.append(edit.get("documentChanges", edit))
        return {"applied": True}

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            size = int(header.removeprefix(b"Content-Length:"))
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(size)))
        self._inbox.put(None)
