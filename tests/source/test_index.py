from support.projects import make

from suture.source.index import Index

FILES = {
    "shop/cart.py": 'class Cart:\n    def addItem(self):\n        """Charges shipping."""\n',
    "shop/tax.py": "def rate():\n    raise ValueError('no such region')\n",
    "shop/.gitignore": "generated*\n!generated_kept.py\n",
    "shop/generated.py": "def hidden(): pass\n",
    "shop/generated_kept.py": "def kept(): pass\n",
    "env/pyvenv.cfg": "",
    "env/lib.py": "def hidden(): pass\n",
    "binary.py": b"\0",
}


def names(found):
    return [each.symbol.name for each in found]


def test_symbols_are_found_by_name_words_and_text(tmp_path):
    index = Index(make(tmp_path, FILES).paths)
    assert names(index.named("additem")) == ["Cart.addItem"]
    assert names(index.search(['charging "items" OR (']))[0] == "Cart.addItem"
    assert names(index.containing("such region")) == ["rate"]
    assert index.nearest("rat")[0] == "rate"


def test_ignore_files_and_environments_are_respected(tmp_path):
    index = Index(make(tmp_path, FILES).paths, [tmp_path])
    assert not index.named("hidden") and index.named("kept")


def test_a_new_index_sees_changed_and_deleted_files(tmp_path):
    root = make(tmp_path, FILES).paths
    assert Index(root).named("rate")
    (tmp_path / "shop/tax.py").write_text("def levy(): pass\n")
    (tmp_path / "shop/cart.py").unlink()
    index = Index(root)
    assert index.named("levy") and not index.named("rate") and not index.search(["shipping"])


def test_a_scope_hides_the_rest_of_the_project(tmp_path):
    root = make(tmp_path, {**FILES, "top.py": "def rate(): pass"}).paths
    assert len(Index(root).named("rate")) == 2
    assert len(Index(root, [tmp_path / "shop"]).named("rate")) == 1


def test_a_damaged_cache_is_built_again(tmp_path, home):
    root = make(tmp_path, FILES).paths
    first = Index(root)
    first.named("rate")
    first.close()
    (cache,) = home.rglob("*.sqlite")
    cache.write_bytes(b"not a database" * 100)
    assert Index(root).named("rate")


def test_text_taken_out_of_a_file_leaves_the_stored_index(tmp_path, home):
    def stored():
        return b"".join(path.read_bytes() for path in home.rglob("*.sqlite*"))

    root = make(tmp_path, FILES | {"keys/a.py": 'KEY = "zzmadeup91"\n'}).paths
    assert Index(root).search(["zzmadeup91"]) and b"madeup91" in stored()
    (tmp_path / "keys/a.py").write_text("KEY = None\n")
    Index(root, [tmp_path / "shop"]).named("rate")
    assert b"madeup91" not in stored()
