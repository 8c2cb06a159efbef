"""Works out the numbers and the numerals of a numbered list."""

from string import ascii_lowercase

from ..domain.description import Element

_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def numbers_of(numbered: Element) -> list[int]:
    return [int(item.value or place) for place, item in enumerate(numbered.elements, 1)]


def numeral(number: int, style: str) -> str:
    """Writes a number in HTML's style `a`, `A`, `i` or `I`. Past z or xxxix it stays in digits."""
    if style.lower() == "a" and 0 < number <= len(ascii_lowercase):
        text = ascii_lowercase[number - 1]
    elif style.lower() == "i" and 0 < number < 40:
        text = "x" * (number // 10) + _ROMAN[number % 10]
    else:
        text = str(number)
    return text.upper() if style.isupper() else text
