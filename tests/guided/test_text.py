"""Documents and settings, on a model that retypes what it is shown."""

import re
import tempfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.projects import make

from suture.errors import Refused
from suture.guided import retyping
from suture.guided.pipeline import propose
from suture.guided.plan import Place
from suture.guided.write import Declined
from suture.models.base import Reply


class Retyping:
    """Writes `change(the text shown)` and its `ending`, and stops where a server would."""

    def __init__(self, plan, change, ending=None, reading="change", adds="change"):
        self.plan, self.ending, self.reading, self.adds = plan, ending, reading, adds
        self.change = change if callable(change) else lambda _: change

    def ask(self, prompt, on_text=None):
        question = prompt.messages[-1].content
        if prompt.purpose == "read":
            return Reply(prompt.choices[-1] if prompt.choices else self.plan)
        if prompt.purpose == "name":
            return Reply("file")
        if prompt.purpose == "file":
            return Reply("contents")
        if prompt.purpose in ("adds", "extends"):
            return Reply(self.adds)
        if prompt.purpose == "confirm":
            return Reply(self.reading(question) if callable(self.reading) else self.reading)
        self.question, fence = question, re.match(r"[`~]+", prompt.prefill)[0]
        found = re.search(rf"(?ms)^{fence}\w*\n(.*)\n{fence}$", question)
        self.shown = found[1] if found else ""
        text = f"{self.change(self.shown)}\n{self.ending or fence}"
        for stop in prompt.stop:
            text = text.partition(stop)[0]
        return Reply(text)


def swap(old, new):
    return lambda shown: shown.replace(old, new)


@pytest.fixture
def edit(tmp_path):
    def run(name, before, change, request="do it", verb="edit", lines=None, **how):
        project = make(tmp_path, {} if before is None else {name: before.encode()})
        run.model = Retyping(f"{verb} {name}", change, **how)
        at = lines and Place(project.root / name, lines=lines)
        (file,) = propose(project, run.model, f"{name}: {request}", at=at).change.files
        assert file.path == project.root / name
        return file.after.decode()

    return run


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("a.rst", "Shop\n====\n\nOld.\n\nHelp\n~~~~\n\nAsk.\n"),
        ("a.md", "Old.\n\n```\n  a / b\n  ~~~~^~\n```\n\n~~~~\nmore\n~~~~\n\n````\n```\n````\n"),
        ("a.py", 'def f(x):\n    return f"""\n```\n{x}\n```\nOld."""\n'),
        ("a.md", "\ufeff# Shop\r\n\r\nOld.  \r\nEnd."),
        ("src/[id]/+page.svelte", "<h1>Old</h1>\n"),
        ("app/(shop)/[...all].md", "Old\n"),
    ],
)
def test_a_faithful_reply_is_written_whatever_the_text_or_its_path_holds(edit, name, before):
    assert edit(name, before, swap("Old", "New")) == before.replace("Old", "New")


def test_a_new_underline_does_not_end_the_reply(edit):
    new = "Shop\n====\n\nHelp\n~~~~\n\nAsk."
    assert edit("a.rst", "Shop\n====\n", new) == new + "\n"


@pytest.mark.parametrize("ending", ["```\n\nI changed the image.", "```", "~~~~\nDone.", "~~~~~~"])
def test_a_fence_of_the_models_own_and_its_remarks_stay_out(edit, ending):
    after = edit("Dockerfile", "FROM a:1\nCMD b\n", swap("1", "2"), ending=ending)
    assert after == "FROM a:2\nCMD b\n"


SETTINGS = '[project]\nname = "shop"\nversion = "1.1"  # bump\n\n[tool.ruff]\nline-length = 99\n'


@pytest.mark.parametrize(
    "reply",
    [
        '[project]\nname = "shop"\nversion = "1.2"  # bump',
        '[project]\nversion = "1.2"  # bump',
        'version = "1.2"  # bump\n\n[tool.ruff]\nline-length = 99',
        '[project]\nname = "shop"\nversion = "1.2"\n\n[tool.ruff]\nline-length = 99',
    ],
)
def test_what_a_reply_leaves_out_stays(edit, reply):
    assert edit("a.toml", SETTINGS, reply) == SETTINGS.replace("1.1", "1.2")


def test_lines_go_if_the_model_reads_the_request_as_removing_them(edit):
    def reading(question):
        return "delete" if question.endswith("[tool.ruff]") else "keep"

    after = edit(
        "a.toml",
        SETTINGS,
        '[project]\nversion = "1.1"  # bump',
        "no ruff, same name",
        reading=reading,
    )
    assert after == SETTINGS.partition("\n[tool")[0]


def test_lines_that_the_request_says_nothing_of_stay_however_it_is_read(edit):
    after = edit("a.toml", SETTINGS, '[project]\nversion = "1.2"', "1.2 now", reading="delete")
    assert after == SETTINGS.replace("1.1", "1.2")


@pytest.mark.parametrize(
    ("name", "before", "reply"),
    [
        ("a.toml", SETTINGS, ""),
        ("a.toml", SETTINGS, SETTINGS.partition("\n\n")[0]),
        ("a.toml", '[deps]\nmypy = "^1.0"\nrich = "^2.0"\n', 'ruff = "^1.0"'),
        ("a.md", "# Shop\n\nBuy.\n\n## Terms\n\nNone.\n", "# Shop\n\nBuy.\n\n## Help\n\nAsk."),
        ("a.toml", "a = 1\nretries = 2\n", "a = 1\ntimeout = 3"),
        ("a.md", "Hi.\n\nOne thing.\n\nAnother.\n", "Hi.\n\nNew words.\n\nAnd more."),
        ("a.md", "# News\n\n- Add tea.\n- Add milk.\n", "- Add teas."),
    ],
)
def test_a_loss_that_cannot_be_mended_is_left_to_the_user(edit, name, before, reply):
    with pytest.raises(Declined) as declined:
        edit(name, before, reply)
    assert declined.value.cause == "doubt" and declined.value.candidate


@pytest.mark.parametrize(
    ("name", "before", "reply"),
    [
        ("a.txt", "pears\napples\nfigs\n", "apples\nfigs\npears"),
        ("a.md", "One two\nthree four\nfive six.\n", "One two three four five six."),
        ("a.toml", 'deps = [\n  "a",\n  "b",\n]\nx = 1\n', 'deps = ["a", "b"]\nx = 1'),
        ("a.md", "| # | Name |\n|---|---|\n", "| Rank | Name |\n|---|---|"),
        ("tsconfig.json", '{\n  "a": 1\n}\n', '{\n  // why\n  "a": 1,\n}'),
    ],
)
def test_lines_may_be_moved_joined_or_reworded(edit, name, before, reply):
    assert edit(name, before, reply) == reply + "\n"


@pytest.mark.parametrize("mark", ["...", "# ... rest of the file", "<!-- existing code -->"])
def test_a_placeholder_is_never_written(edit, mark):
    with pytest.raises(Declined):
        edit("a.vue", "<a>\n<b>\n<c>\n", f"<a>\n{mark}\n<d>")


@pytest.mark.parametrize("width", [2, 4, 8])
def test_tabs_that_come_back_as_spaces_are_tabs(edit, width):
    before = "all:\n\tif a; then \\\n\t\techo old; \\\n\tfi\n"
    after = edit("Makefile", before, lambda it: it.replace("old", "new").expandtabs(width))
    assert after == before.replace("old", "new")


def test_spaces_at_the_end_of_a_line_stay(edit):
    before = "# Shop  \n\nOld.  \nMore.  \n\nEnd.\n"
    assert edit("a.md", before, "# Shop\n\nNew.\nMore.\n\nEnd.") == before.replace("Old", "New")


def test_an_empty_reply_adds_nothing_to_an_empty_file(edit):
    with pytest.raises(Declined):
        edit("a.md", "", "")


def test_selected_lines_keep_their_margin(edit):
    before = "web:\n  image: shop\n  restart: always\n"
    after = edit("a.yaml", before, lambda it: textwrap.dedent(it)[:-6] + "never", lines=(2, 3))
    assert after == before.replace("always", "never")


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("a.json", '{\n  // "why"\n  "a": "//",\n  "b": 1\n}\n'),
        ("a.ipynb", '{\n  "a": "//",\n  "b": 1\n}\n'),
    ],
)
def test_json_must_still_parse_in_its_dialect(edit, name, before):
    with pytest.raises(Refused, match="would not parse"):
        edit(name, before, swap('"//",', '"/"'))
    assert edit(name, before, swap("1", "2")) == before.replace("1", "2")


def test_plain_json_gains_no_comment(edit):
    with pytest.raises(Refused, match="would not parse"):
        edit("package.json", '{\n  "a": 1\n}\n', '{\n  // why\n  "a": 1\n}')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("LICENSE", "Ours."),
        ("justfile", "test:\n    pytest"),
        ("src/Badge.vue", "<b>New</b>"),
        ("app/(shop)/notes.md", "# Cart"),
        ("chart/a.yaml", "{{- if .Values.on }}\nkind: A\n{{- end }}"),
    ],
)
def test_a_file_of_any_kind_can_be_made(edit, name, text):
    assert edit(name, None, text, verb="create") == text + "\n"


def test_a_new_file_is_not_taken_for_its_namesake(edit, tmp_path):
    make(tmp_path, {"docs/README.md": "# Pages\n"})
    assert edit("README.md", None, "# Shop", verb="create") == "# Shop\n"


def test_a_long_document_is_shown_by_its_section(edit):
    filler = "Words.\n\n```\n# no heading\n\ncode\n```\n\n" * 4
    section = "Command line\n------------\n\nRun it.\n\n"
    before = f"# Shop\n\n{filler}{section}## Terms\n\n{filler}"
    after = edit("a.md", before, swap("Run it", "Run shop"), "name it in the command line part")
    assert after == before.replace("Run it", "Run shop") and edit.model.shown == section.strip()


def test_a_section_is_shown_with_its_subsections(edit):
    filler, section = "## Other\n\nWords.\n\n" * 15, "## Flags\n\nSome.\n\n### quiet\n\nHush."
    edit("a.md", f"{filler}{section}\n\n{filler}", swap("Some", "Two"), "count the flags")
    assert edit.model.shown == section


def test_a_word_that_is_copied_exactly_finds_its_paragraph(edit):
    kinds = [*(f"Box{n}" for n in range(9)), "Box", *(f"Big{n}Box" for n in range(9))]
    before = "".join(f".. class:: {it}\n   :members: a\n\n   A box.\n\n" for it in kinds)
    change = swap(" Box\n   :members: a", " Box\n   :members: a, b")
    assert edit("a.rst", before, change, "put b in the :members: of Box") == change(before)


def test_long_settings_are_shown_by_whole_tables(edit):
    filler = "".join(f"[part{n}]\nsize = {n}\nleft = 1\n" for n in range(40))
    before = f"{filler}[net]\ntime-limit = 3  # seconds\n{filler.replace('part', 'bit')}"
    after = edit("a.toml", before, swap("3  # seconds", "9"), "raise time-limit to 9")
    assert after == before.replace("3  # s", "9  # s")
    assert re.fullmatch(r"(?s)\[part.{,200}left = 1", edit.model.shown)


@pytest.mark.parametrize("retyped", ["", "Use it.\n\n", "# Tool\n\nUse it.\n\n"])
def test_text_is_appended_without_what_the_model_retyped(edit, retyped):
    new = "## Help\n\n```\ntool -h\n```"
    after = edit("README.md", "# Tool\n\nUse it.\n", retyped + new, verb="append")
    assert after == f"# Tool\n\nUse it.\n\n{new}\n"


def test_new_text_may_begin_and_end_like_the_old(edit):
    before, new = (
        "Build:\n\n```sh\nmake\nmake test\n```\n\nDone.\n",
        "```sh\nmake\nls\nmake test\n```",
    )
    assert edit("a.md", before, new, verb="append") == f"{before}\n{new}\n"


def test_a_new_line_at_the_margin_moves_no_other(edit):
    before = "web:\n  image: shop\n"
    after = edit("a.yaml", before, "  image: shop\nport: 1", lines=(2, 2))
    assert after == f"{before}port: 1\n"


def entry(version, item=""):
    return f"## {version}\n\n### Fixed\n\n- {item or f'Tea {version} is hot.'}\n"


@pytest.mark.parametrize("verb", ["append", "edit"])
@pytest.mark.parametrize("count", [2, 30])
@pytest.mark.parametrize("retyped", ["", "\n" + entry("1.30")])
def test_a_changelog_gains_its_entry_at_the_top(edit, verb, count, retyped):
    old, new = [entry(f"1.{30 - n}") for n in range(count)], entry("2.0", "Milk is cold.")
    after = edit("CHANGES.md", "\n".join(["# Changes\n", *old]), new + retyped, "2.0 tea", verb)
    assert after == "\n".join(["# Changes\n", new, *old])


@pytest.mark.parametrize("versions", [["1.9"], ["1.9", "1.10"]])
def test_a_changelog_that_grows_at_the_end_gains_it_there(edit, versions):
    before, new = "\n".join(map(entry, versions)), entry("2.0", "Milk is cold.")
    assert edit("CHANGES.md", before, new, "2.0", "append") == f"{before}\n{new}"


@pytest.mark.parametrize(("asked", "shown"), [("note Python 3.9", "1.30"), ("mend 1.7", "1.7")])
def test_only_an_entrys_own_version_leads_away_from_the_top(edit, asked, shown):
    before = "\n".join(f"## 1.{30 - n}\n\n- Python 3.{n} works.\n" for n in range(30))
    edit("CHANGES.md", before, swap("works", "runs"), asked)
    assert edit.model.shown.startswith(f"## {shown}\n")


def test_an_item_joins_the_newest_entry(edit):
    before = f"{entry('Unreleased')}- More.\n\n{entry('1.0')}"
    after = edit("CHANGES.md", before, "- Milk.", verb="append")
    assert after == before.replace("More.\n", "More.\n- Milk.\n")


WRAPPED = (
    "# Shop\n\nPut `tea` in the basket, and\npay for all of them.\n\n```\npay\n```\n\nThanks.\n"
)


def test_lines_that_a_reply_wraps_anew_beside_its_edit_stay_as_they_were(edit):
    after = WRAPPED.replace("Thanks", "Bye")
    assert edit("a.md", WRAPPED, after.replace("and\n", "and ").replace(".\n\n", ".\n")) == after


@pytest.mark.parametrize(
    ("old", "new"), [("`tea`", "`tea"), (" of them", ""), ("`\npay", "`\n# pay")]
)
def test_a_slip_of_retyping_beside_the_edit_is_left_to_the_user(edit, old, new):
    with pytest.raises(Declined, match="This line was altered"):
        edit("a.md", WRAPPED, WRAPPED.replace(old, new).replace("Thanks", "Bye"), "say bye")


@pytest.mark.parametrize(
    ("asked", "end"), [("no code style for tea; bye", "Bye"), ("plain", "Thanks")]
)
def test_marks_may_change_where_the_request_points_or_if_that_is_all(edit, asked, end):
    after = WRAPPED.replace("`tea`", "tea").replace("Thanks", end)
    assert edit("a.md", WRAPPED, after, asked) == after


def test_a_paragraph_may_be_split(edit):
    after = WRAPPED.replace("Put `tea` in", "## Put `tea`\n\nin")
    assert edit("a.md", WRAPPED, after, "a heading for tea") == after


TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d", " ", " ", "\n", "\n\n"])).map("".join)


@given(TEXTS, TEXTS)
def test_putting_line_breaks_back_changes_no_word(old, new):
    lines = retyping.with_line_breaks(old.split("\n"), new.split("\n"))
    assert " ".join(lines).split() == new.split()


MANUAL = "# Shop\n\n" + "".join(f"## Part {n}\n\nIt can also be {n}.\n\n" for n in range(12))


def test_a_heading_counts_for_the_words_that_the_request_shares_with_it(edit):
    before = f"It has postal rates.\n\n{MANUAL}## Postal rates abroad\n\nTen.\n"
    after = edit("a.md", before, swap("Ten", "Nine"), "postal rates fell to nine")
    assert after == before.replace("Ten", "Nine")


def test_a_section_written_in_place_of_its_neighbour_follows_it(edit):
    basket, refunds = "## Basket\n\nFill it with tea.\n\n", "## Refunds\n\nWe take back goods."
    after = edit("a.md", f"{basket}{MANUAL}", refunds, "describe refunds of tea")
    assert after == f"{basket}{refunds}\n\n{MANUAL}"
    with pytest.raises(Declined):
        edit("a.md", f"{basket}{MANUAL}", refunds, "turn the basket part into one on refunds")


@pytest.mark.parametrize(
    ("name", "links"),
    [("a.md", "[a]: /a\n[b]: /b\n"), ("a.rst", ".. |a| image:: a.png\n   :alt: A\n.. _b: /b\n")],
)
def test_new_text_goes_above_the_links_that_end_a_document(edit, name, links):
    assert edit(name, f"Hi.\n\n{links}", "Bye.", verb="append") == f"Hi.\n\nBye.\n\n{links}"
    assert edit.model.shown == "Hi."


def test_appending_loses_no_blank_line_above_what_was_shown(edit):
    before = "Top.\n\n" + "".join(f"- item {n}\n" for n in range(11))
    after = edit("a.md", before, lambda shown: f"{shown.strip()}\n- more", verb="append")
    assert after == f"{before}- more\n"


def test_nothing_is_appended_twice(edit):
    before, said = "# A\n\nOne.\n\n# B\n\nWe sell tea by the pound.\n", "# C\n\nNew."
    assert edit("a.md", before, f"{said}\n\n# A\n\nOne.", verb="append") == f"{before}\n{said}\n"
    with pytest.raises(Declined):
        edit("a.md", before, "# C\n\nWe sell tea by the pound.\n\nNew.", verb="append")


def test_a_section_does_not_go_with_one_of_its_items(edit):
    before = "# Shop\n\n## Drinks\n\n- tea\n- milk\n\n## Terms\n\nNone.\n"
    reply = "# Shop\n\n## Terms\n\nNone."
    with pytest.raises(Declined):
        edit("a.md", before, reply, "remove milk", reading="delete")
    assert edit("a.md", before, reply, "remove the drinks", reading="delete") == f"{reply}\n"


def test_a_table_that_comes_back_alone_is_added(edit):
    after = edit("a.toml", SETTINGS, "[tool.mypy]\nstrict = true", adds="add")
    assert after == f"{SETTINGS}\n[tool.mypy]\nstrict = true\n"


@pytest.mark.parametrize(
    ("comment", "left"), [("# no rich now", ""), ("# rich = 2", "# rich = 2\n")]
)
def test_a_removed_setting_leaves_no_remark_but_may_be_commented_out(edit, comment, left):
    before = "a = 1\nrich = 2\nc = 3\n"
    after = edit("a.toml", before, swap("rich = 2", comment), "drop rich", reading="delete")
    assert after == f"a = 1\n{left}c = 3\n"


def test_brackets_that_only_close_what_was_shown_stay_out(edit):
    rest = "".join(f'    "part{n}": 1,\n' for n in range(60))
    before = f'{{\n  "version": "1.1",\n  "parts": {{\n{rest}    "last": 1\n  }}\n}}\n'
    after = edit("a.json", before, lambda it: it.replace("1.1", "1.2") + "\n  }\n}", "version 1.2")
    assert after == before.replace("1.1", "1.2")


def test_a_file_in_a_hidden_folder_is_found_by_its_name(run):
    files = {".github/workflows/ci.yml": "on: [push]\n", "m.py": "X = 1\n"}
    made = run(files, "ci.yml: on tags too", "edit .github/workflows/ci.yml", "on: [push, tag]")
    assert made == {"ci.yml": "on: [push, tag]\n"}


def test_one_file_of_settings_is_not_shown_the_change_to_another(run):
    files, plan = {"a.toml": "port = 1\n", "b.ini": "gate = 1\n"}, "edit a.toml; edit b.ini"
    run(files, "use 2 in a.toml and b.ini", plan, "port = 2", "change", "gate = 2")
    assert "port" not in run.asked(3)


KEYS = "alpha bravo charlie delta echo foxtrot golf hotel".split()


@given(st.integers(0, len(KEYS) - 1), st.sets(st.sampled_from(KEYS)))
def test_no_setting_is_lost_whichever_lines_a_reply_skips(changed, skipped):
    before = "".join(f"{key} = 1\n" for key in KEYS)
    expected = before.replace(f"{KEYS[changed]} = 1", f"{KEYS[changed]} = 2")
    kept = [it for it in expected.splitlines() if it[-1] == "2" or it.split()[0] not in skipped]
    with tempfile.TemporaryDirectory() as folder:
        project = make(Path(folder), {"a.toml": before})
        try:
            change = propose(project, Retyping("edit a.toml", "\n".join(kept)), "in a.toml").change
        except Declined:
            assert len(kept) == 1
        else:
            assert change.files[0].after.decode() == expected


FILLER = "".join(f"\n[tool.t{n}]\nrun = 'python --version'\nlevel = {n}\n" for n in range(12))


def test_a_key_that_a_request_names_beats_a_value_with_that_word(edit):
    before = f'[tool.bump]\nrun = "show --version"\n{FILLER}\n[project]\nversion = "1.1"\n'
    after = edit("a.toml", before, swap("1.1", "1.2"), "set the version to 1.2")
    assert after == before.replace("1.1", "1.2")


def test_a_file_s_name_does_not_point_to_its_title(edit):
    before = "# CHANGES\n\n## 2.0\n\n- no changes yet\n\n## 1.0\n\n" + "- Old.\n" * 50
    after = edit("CHANGES.md", before, swap("no changes yet", "Fast."), 'drop "no changes yet"')
    assert after == before.replace("no changes yet", "Fast.")


def test_a_setting_that_is_added_beside_the_one_asked_for_is_a_doubt(edit):
    reply = SETTINGS.replace("1.1", "1.2") + "preview = true"
    with pytest.raises(Declined, match="isn't about this line: preview = true"):
        edit("a.toml", SETTINGS, reply, "go to 1.2")
    assert edit("a.toml", SETTINGS, reply, "go to 1.2, with previews") == f"{reply}\n"


def test_a_comma_that_a_copied_line_gains_goes_again(edit):
    before = '{\n  "a": {\n    "x": 1\n  },\n  "b": 2\n}\n'
    after = before.replace("2", "3")
    assert edit("a.json", before, after.replace("1", "1,"), "b is 3") == after


LOG = "1.0\n~~~\n\nChanged\n~~~~~~~\n\n* :pr:`4`: Old.\n\n0.9\n~~~\n\n* Older.\n"


def test_a_stray_rule_under_a_new_item_is_no_part_of_it(edit):
    after = edit("NEWS.rst", LOG, "* New.\n~~~~~~~", verb="append", ending="```")
    assert after == LOG.replace("Old.\n", "Old.\n* New.\n")
    assert edit.model.shown.endswith("\n* Old.")


def test_an_entry_must_have_the_version_that_the_request_gives(edit):
    with pytest.raises(Declined, match=r"gives 1\.1, which the entry lacks"):
        edit("NEWS.rst", LOG, "* New.", "1.1 is new", verb="append")
