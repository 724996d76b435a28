"""The manual's examples, as they stand."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

import klotski_solver as ks

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/python.md"])
def test_the_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    # A fence would otherwise be taken for a line of output.
    text = re.sub(r"(?m)^```.*$", "", (ROOT / page).read_text(encoding="utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_manual_names_everything_that_is_public():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in ks.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []


def test_the_package_has_the_librarys_version():
    assert f'\nversion = "{ks.__version__}"\n' in (ROOT / "Cargo.toml").read_text(encoding="utf-8")
