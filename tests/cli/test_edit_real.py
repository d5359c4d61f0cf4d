"""The main job, with the default model."""

import runpy
import shutil
from pathlib import Path

import pytest
from support.projects import suture
from support.real import use_engine

pytestmark = pytest.mark.real_model
EXAMPLE = Path(__file__).parents[2] / "examples" / "shop.py"


def test_the_embedded_model_makes_a_real_edit(tmp_path, saved_prompts, monkeypatch):
    use_engine("auto", monkeypatch)
    shutil.copy(EXAMPLE, tmp_path)
    request = "split_bill should raise ValueError when people is less than 1"
    done = suture(tmp_path, "edit", request, "shop.py", "--yes", timeout=600)
    assert done.returncode == 0, done.stderr
    split_bill = runpy.run_path(str(tmp_path / "shop.py"))["split_bill"]
    assert split_bill(10, 1) == 10
    with pytest.raises(ValueError):
        split_bill(10, 0)
