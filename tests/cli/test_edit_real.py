"""The main job, with the default model."""

import runpy
import shutil
from pathlib import Path

import pytest
from support.projects import suture
from support.real import gguf

pytestmark = pytest.mark.real_model
EXAMPLE = Path(__file__).parents[2] / "examples" / "shop.py"


def check_the_readme_edit(folder, model):
    shutil.copy(EXAMPLE, folder)
    request = "split_bill should raise ValueError when people is less than 1"
    done = suture(folder, "edit", request, "shop.py", "--yes", "--model", model, timeout=600)
    assert done.returncode == 0, done.stderr
    split_bill = runpy.run_path(str(folder / "shop.py"))["split_bill"]
    assert split_bill(10, 1) == 10
    with pytest.raises(ValueError):
        split_bill(10, 0)


def test_the_embedded_model_makes_a_real_edit(tmp_path, monkeypatch):
    monkeypatch.setenv("SUTURE_WARM", "0")
    check_the_readme_edit(tmp_path, gguf("smollm3"))
