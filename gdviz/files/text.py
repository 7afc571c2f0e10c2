"""Bytes to text, for every file that people may have saved from an editor or a spreadsheet."""


def to_text(content: bytes) -> str:
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
