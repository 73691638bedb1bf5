import pytest

from reviewer.analysis.causes import Cause, causes
from reviewer.report.kinds.html import galleries
from reviewer.report.writing import write_report
from tests.report.browser import chromium
from tests.report.names import CLASSES, COMMENTS


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def page(browser, worked, out):
    """The report, which must raise no error and ask for nothing while it is used."""
    write_report(worked, out / "report.html")
    browser.open(out / "report.html")
    yield browser
    trouble = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
    assert browser.seen(*trouble, "Page.javascriptDialogOpening") == []
    asked = {sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")}
    assert {url for url in asked if not url.startswith("data:")} == {(out / "report.html").as_uri()}


def test_names_show_as_text_and_every_picture_loads(page):
    assert sorted(page.texts("#classes tbody th")) == sorted(CLASSES)
    assert sorted(page.texts("#verdicts q")) == sorted(COMMENTS)
    assert page.value("document.images.length > 30 && [...document.images].every(i => i.naturalWidth)")


def test_a_heading_sorts_the_class_table_both_ways(page, worked):
    counts = sorted(row.fp for row in worked.scores().classes)
    assert len(set(counts)) > 1
    for expected in (counts, counts[::-1]):
        page.click("#classes th:nth-child(8) button")
        assert list(map(int, page.texts("#classes tbody td:nth-child(8)"))) == expected


def test_the_galleries_filter_unfold_and_enlarge(page, worked):
    found = causes(worked.scores())
    page.choose("cause", "background")
    assert page.texts(".gallery h3") == ["Background"]
    assert len(page.texts(".gallery .tile")) == found.count(Cause.BACKGROUND)
    cls = int(found.counts[Cause.BACKGROUND, :-1].argmax())
    page.choose("cls", cls)
    titles = page.texts(".gallery .tile b")
    assert len(titles) == found.count(Cause.BACKGROUND, cls)
    assert all(title.startswith(CLASSES[cls]) for title in titles)

    page.click(".gallery:not([hidden]) .tile:not([hidden])")
    assert page.texts("dialog[open] b") == titles[:1]
    page.click("[data-step='-1']")
    assert page.texts("dialog[open] b") == titles[-1:]
    page.click("dialog button:last-child")

    page.click("#causes a[data-cause=missed]")
    assert page.texts(".gallery h3") == ["Missed"]
    page.choose("cause", "")
    assert len(page.texts("[data-cause=missed] .tile")) == 6 < found.count(Cause.MISSED)
    page.click(".gallery[data-cause=missed] .more")
    assert len(page.texts("[data-cause=missed] .tile")) == found.count(Cause.MISSED)


def test_a_gallery_says_when_it_shows_only_part(page, worked, out, monkeypatch):
    monkeypatch.setattr(galleries, "ERROR_LIMITS", (len(Cause), len(Cause)))
    write_report(worked, out / "report.html")
    page.open(out / "report.html")
    total = causes(worked.scores()).count(Cause.MISSED)
    assert page.texts("[data-cause=missed] .extent") == [f"Showing 1 of {total}"]


def test_it_fits_a_phone(page, out):
    page.open(out / "report.html", width=360)
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
