"""What the characters of the Symbol and Wingdings fonts show."""

_SYMBOL = {
    0x20: " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC6: "∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
}
_FONTS = {
    "symbol": {code: char for first, chars in _SYMBOL.items() for code, char in enumerate(chars, first)},
    "wingdings": dict(
        zip(b" JLlnopqrx\x9f\xa7\xa8\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", " ☺☹●■☐☐☐☐☒•▪☐➢←→→✗✓☒☑", strict=True)
    ),
    "wingdings 2": dict(zip(b" OPQRST\xa3", " ✗✓☒☑☒☒☐", strict=True)),
}
UNKNOWN = "\ufffd"


def is_symbol_font(font: str) -> bool:
    return font.lower().startswith(("wingdings", "webdings")) or font.lower() == "symbol"


def shown(words: str, font: str) -> str:
    """Word keeps such a font's characters at their own codes, or at those plus U+F000."""
    known = _FONTS.get(font.lower(), {})
    return "".join(known.get(ord(char) & 0xFF, UNKNOWN) if ord(char) >> 8 in (0, 0xF0) else char for char in words)
