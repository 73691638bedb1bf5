"""The manual's Python examples and `sh` blocks of reviewer commands run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import reviewer
from reviewer.cli import COMMANDS, main
from reviewer.review.demo import demo_copy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    """Those that open no window."""
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    words = (
        shlex.split(line.partition(" > ")[0], comments=True) for line in lines if line.startswith("reviewer ")
    )
    return [line[1:] for line in words if line[1] in COMMANDS and line[1] != "demo"]


@pytest.fixture
def example(monkeypatch):
    """The working folder holds the demo, with its model and predictions named as in the pages."""
    dataset, model = demo_copy()
    monkeypatch.chdir(dataset.parent)
    assert main(["predict", "data.yaml", "--model", str(model), "-o", "predictions.json"]) == 0
    for name in ("old.json", "new.json", "run1.json", "run2.json"):
        shutil.copy("predictions.json", name)
    for name in ("best.onnx", "new.onnx"):
        shutil.copy(model, name)


@pytest.mark.usefixtures("example")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or blocks(p, "python")], ids=lambda p: p.name
)
def test_the_examples_run(page):
    for arguments in commands(page):
        assert main(arguments) == 0, arguments
    for code in blocks(page, "python"):
        review = reviewer.load("data.yaml", predictions=["old.json", "new.json"])
        exec(compile(code, page.name, "exec"), {"reviewer": reviewer, "review": review})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        other = page.parent / target if target else page
        assert other.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", other.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_architecture_page_names_only_modules_that_exist():
    modules = ["/" + path.relative_to(ROOT).as_posix() for path in (ROOT / "reviewer").rglob("*.py")]
    named = re.findall(
        r"`([a-z_]+/[a-z_/]*(?:\.py)?)`", (ROOT / "docs" / "architecture.md").read_text("utf-8")
    )
    for name in set(named) - {"tests/", "resources/translations/"}:
        assert any(f"/{name}" in module for module in modules), name
