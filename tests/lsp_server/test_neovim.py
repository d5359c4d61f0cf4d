"""The plug-in in a real headless Neovim, driven by keys."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.real import gguf, use_engine

NVIM = os.environ.get("SUTURE_TEST_NVIM") or shutil.which("nvim")
REPOSITORY = Path(__file__).parents[2]
SHOP = "def tax(price):\n    return price\n\n\ndef tip():\n    return 1\n"
TAX = "def tax(price):\n    return price * RATE"
UNSAVED = "RATE = 2\n\n\n" + SHOP
TAXED = UNSAVED.replace("return price", "return price * RATE")

pytestmark = pytest.mark.skipif(not NVIM, reason="needs Neovim on PATH, or SUTURE_TEST_NVIM")


class Neovim:
    def __init__(self, socket):
        self._remote = [NVIM, "--clean", "--headless", "--server", socket]

    def keys(self, keys):
        subprocess.run([*self._remote, "--remote-send", keys], check=True, timeout=60)

    def value(self, expression):
        command = [*self._remote, "--remote-expr", f"json_encode({expression})"]
        return json.loads(subprocess.check_output(command, timeout=60))

    def text(self):
        return "\n".join(self.value("getline(1, '$')")) + "\n"

    def until(self, condition, seconds=60):
        give_up = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < give_up, (self.text(), self.value("execute('messages')"))
            time.sleep(0.05)

    def ended(self, how, seconds=60):
        self.until(lambda: self.value("g:ended"), seconds)
        assert self.value("remove(g:ended, 0)") == how, self.value("execute('messages')")


@contextmanager
def neovim(file, server):
    setup = f"""
        vim.opt.runtimepath:append({json.dumps(str(REPOSITORY / "editors/nvim"))})
        vim.lsp.config('suture', {{ cmd = vim.json.decode([==[{json.dumps(server)}]==]) }})
        vim.cmd('set columns=500 cmdheight=9 noswapfile | let g:ended = []')
        vim.api.nvim_create_autocmd('LspProgress', {{ pattern = 'end', callback = function(it)
          vim.g.ended = vim.list_extend(vim.g.ended, {{ it.data.params.value.message }})
        end }})
    """
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        socket, init = Path(folder, "nvim"), Path(folder, "init.lua")
        init.write_text(setup)
        command = [NVIM, "--clean", "-u", init, "--headless", "--listen", socket, file.name]
        quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=file.parent, **quiet) as process:
            try:
                while process.poll() is None and not socket.exists():
                    time.sleep(0.02)
                yield Neovim(str(socket))
            finally:
                process.terminate()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_unsaved_selection_is_edited_by_instruction_and_u_undoes_it(root, script, end):
    saved = SHOP.replace("\n", end).encode()
    (root / "shop.py").write_bytes(saved)
    script.writes(TAX)
    with neovim(root / "shop.py", script.command) as nvim:
        nvim.keys("ggORATE = 2<CR><CR><Esc>4GVj:Suture apply the rate<CR>")
        nvim.ended("Done")
        assert nvim.text() == TAXED
        nvim.keys("u")
        assert nvim.text() == UNSAVED
    assert (root / "shop.py").read_bytes() == saved


def test_a_prompt_reads_ahead_typing_is_kept_and_any_linters_diagnostic_is_fixed(root, script):
    (root / "shop.py").write_text(UNSAVED)
    script.writes(TAX)
    script.hold.touch()
    with neovim(root / "shop.py", script.command) as nvim:
        nvim.keys("4GVj:Suture<CR>")
        nvim.until(lambda: [it["kind"] for it in script.asked()] == ["ahead"])
        nvim.keys("apply the rate<CR>")
        nvim.until(lambda: len(script.asked()) == 2)
        nvim.keys(":SutureCancel<CR>")
        nvim.ended("Cancelled")

        linter = "vim.api.nvim_create_namespace('lint')"
        nvim.keys(f":lua vim.diagnostic.set({linter}, 0, {{{{lnum=4, col=4, message='no rate'}}}})")
        nvim.keys("<CR>5G:lua vim.lsp.buf.code_action{context={only={'quickfix'}}, apply=true}<CR>")
        nvim.until(lambda: len(script.asked()) == 3)
        assert "no rate" in script.asked()[2]["text"]
        nvim.keys("ggOFEE = '😀'")
        script.hold.unlink()
        nvim.ended("Done")
        assert nvim.text() == "FEE = '😀'\n" + TAXED
        nvim.keys("<Esc>u")
        assert nvim.text() == "FEE = '😀'\n" + UNSAVED


def test_a_rename_reaches_unsaved_buffers_after_a_restart_and_is_never_half_applied(root, script):
    (root / "shop.py").write_text(SHOP)
    (root / "saved.py").write_text("from shop import tip\n")
    with neovim(root / "shop.py", script.command) as nvim:
        nvim.keys(":edit new.py<CR>ifrom shop import tip<Esc>:buffer shop.py<CR>")
        clients = "luaeval('#vim.lsp.get_clients()')"
        nvim.until(lambda: nvim.value(clients) == 1)
        nvim.keys(":lua vim.lsp.get_clients()[1]:stop(true)<CR>")
        nvim.until(lambda: nvim.value(clients) == 0)

        nvim.keys(":autocmd BufReadPre saved.py ++once throw 'locked'<CR>")
        nvim.keys(":5,6Suture rename tip to bonus<CR>")
        nvim.ended("No edit")
        assert nvim.text() == SHOP

        nvim.keys("<CR>:5,6Suture rename tip to bonus<CR>")
        nvim.ended("Done")
        for name in ("new.py", "saved.py"):
            assert nvim.value(f"getbufline('{name}', 1)") == ["from shop import bonus"]


@pytest.mark.real_model
def test_the_default_model_edits_an_unsaved_buffer(root, saved_prompts, monkeypatch):
    shop = Path(shutil.copy(REPOSITORY / "examples/shop.py", root))
    gguf("smollm3")  # or the editor would ask whether to download it
    use_engine("auto", monkeypatch)
    with neovim(shop, [sys.executable, "-m", "suture", "lsp"]) as nvim:
        nvim.keys(":%s/people/guests/g<CR>")
        unsaved = nvim.text()
        nvim.keys("/def split_bill<CR>Vip:Suture raise ValueError when guests is less than 1<CR>")
        nvim.ended("Done", seconds=600)
        edited = {}
        exec(nvim.text(), edited)
        assert edited["split_bill"](10, guests=1) == 10
        with pytest.raises(ValueError):
            edited["split_bill"](10, 0)
        nvim.keys("u")
        assert nvim.text() == unsaved
    assert "guests" not in shop.read_text()
