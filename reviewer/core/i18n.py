"""Translation of what users read.

The catalogues are Qt Linguist files in `resources/translations`. They are read here, without Qt,
so that the window, the loading notes and the reports share one.
"""

from reviewer.core.paths import resource

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalogue: dict[str, str] = {}


def tr(text: str, /, **fields: object) -> str:
    """`text` in the current language, with its `{named}` fields filled in."""
    translated = _catalogue.get(text, text)
    return translated.format(**fields) if fields else translated


def later(text: str) -> str:
    """Mark a string in a table for translation; pass it to `tr` when it is shown."""
    return text


def language() -> str:
    return _language


def set_language(code: str) -> None:
    """Switch to one of `LANGUAGES`."""
    global _language, _catalogue
    _language, _catalogue = code, {}
    if code != "en":
        from xml.etree import ElementTree

        messages = ElementTree.parse(resource("translations", f"{code}.ts")).iter("message")
        pairs = ((m.findtext("source"), m.findtext("translation")) for m in messages)
        _catalogue = {source: translation for source, translation in pairs if source and translation}
