"""`suture lsp` with a scripted model, which a test steers through the files of one folder.

`plan`, if it exists, is how the model reads a request. `replies.json` lists the code that it
writes, in turn. While `hold` exists, it is still writing; it sends nothing for a prompt that
holds the text of `mute`. Its prompts go to `asked.jsonl`, and its settings to `options.json`.
"""

import json
import sys
import time
from pathlib import Path


class Script:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.hold = self.folder / "hold"
        self.command = [sys.executable, __file__, str(folder)]

    def writes(self, *replies):
        (self.folder / "replies.json").write_text(json.dumps(replies))

    def asked(self):
        log = self.folder / "asked.jsonl"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [json.loads(line) for line in lines]


class Model(Script):
    def open(self, name, *, on_thought, transcript, **options):
        self.name = name
        (self.folder / "options.json").write_text(json.dumps(options))
        return self

    def read_ahead(self, prompt, **_):
        if prompt.purpose != "read":
            self._note("ahead", prompt)

    def ask(self, prompt, on_text=None):
        from suture.models.base import Reply

        if prompt.choices:
            return Reply(prompt.choices[0])
        if prompt.purpose == "read":
            plan = self.folder / "plan"
            return Reply(plan.read_text() if plan.exists() else "edit this")
        self._note("write", prompt)
        while (mute := self.folder / "mute").exists() and mute.read_text() in prompt.messages[
            -1
        ].content:
            time.sleep(0.01)
        while self.hold.exists():
            (on_text or len)(" ")
            time.sleep(0.01)
        code, *later = json.loads((self.folder / "replies.json").read_text())
        if later:  # the last reply stays put: a cancelled job may get here beside the next one
            self.writes(*later)
        begun = prompt.prefill.partition("\n")[2] if "```" in prompt.prefill else prompt.prefill
        return Reply(code.removeprefix(begun))

    def close(self):
        pass

    def _note(self, kind, prompt):
        with (self.folder / "asked.jsonl").open("a") as log:
            print(
                json.dumps(
                    {
                        "kind": kind,
                        "text": prompt.messages[-1].content,
                        "temperature": prompt.temperature,
                    }
                ),
                file=log,
            )


if __name__ == "__main__":
    from suture.cli.main import main
    from suture.lsp_server import model

    model.open_model, model.DEFAULT_MODEL = Model(sys.argv[1]).open, "ollama:scripted"
    sys.argv[1:] = sys.argv[2:] or ["lsp"]
    main()
