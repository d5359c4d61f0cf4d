import pytest
from support.projects import make

import suture
from suture import Edit


def test_the_public_api_edits_all_or_nothing_and_undoes(tmp_path, monkeypatch):
    make(tmp_path, {"m.py": "def f():\n    return 1\n"})
    monkeypatch.chdir(tmp_path)
    use = Edit("m.py", "replace", "f", "def f():\n    return math.pi")
    with pytest.raises(suture.Refused, match="math is not defined"):
        suture.apply(use)
    assert "+    return math.pi" in suture.apply(use, allow=["undefined"], dry_run=True)
    assert suture.show("m.py", "f") == "def f():\n    return 1\n"

    suture.apply(use, Edit("m.py", "add_import", body="import math"))
    (symbol,) = suture.outline("m.py")
    assert isinstance(symbol, suture.Symbol) and (symbol.name, symbol.start_line) == ("f", 4)
    assert suture.undo() == [tmp_path.resolve() / "m.py"]
    with pytest.raises(suture.SutureError, match="not one of replace"):
        suture.apply(Edit("m.py", "mend", "f"))
