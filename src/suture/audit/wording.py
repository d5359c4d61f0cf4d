"""Numbers as every report spells them. What isn't recorded reads "unknown", never 0."""

UNKNOWN = "unknown"


def number(value: float | None, places: int = 0) -> str:
    return UNKNOWN if value is None else f"{value:,.{places}f}"


def percent(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    return "<0.1%" if 0 < value < 0.0005 else f"{value:.1%}"


def seconds(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    if value < 1:
        return f"{value * 1000:.0f} ms"
    return f"{value:,.1f} s" if value < 600 else f"{value / 60:,.0f} min"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def part(count: int | None, whole: int) -> str:
    """Such as "3 of 40 (7.5%)"."""
    if count is None:
        return UNKNOWN
    return f"{count:,} of {whole:,} ({percent(count / whole)})" if whole else "0 of 0"


def clipped(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 3] + "..."
