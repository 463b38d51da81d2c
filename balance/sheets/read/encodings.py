"""Tells the encoding of a text file."""

import codecs

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Given a free choice, chardet takes short Western texts for other scripts.
CODE_PAGES = {
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "cp1253": "Windows-1253",
    "mac-roman": "Mac-Roman",
    "koi8-r": "KOI8-R",
    "cp866": "CP866",
}


def code_page_name(encoding: str | None) -> str | None:
    """The name of a detected encoding, as `--encoding` takes it, or None for Unicode."""
    return CODE_PAGES.get(encoding or "")


def encoding_of(data: bytes, named: str | None) -> str:
    """Unicode overrules the encoding that is named, which may be meant for another file."""
    page = named and codecs.lookup(named).name
    if _is_utf8(data):  # which spares most runs the tenth of a second that chardet takes
        if data.isascii() and page and not page.startswith("utf"):
            return page
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), compat_names=False, include_encodings=[*_UNICODE, *CODE_PAGES]
    )["encoding"]
    return found if found in _UNICODE else page or found or "utf-8"


def _is_utf8(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeError:
        return False
