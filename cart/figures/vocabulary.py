"""What the figures call a case, its two classes and its two measurements."""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    """Each word as it is written in the middle of a sentence."""

    case: str
    cases: str
    positive: str
    negative: str
    x: str
    y: str
    low_x: str  # describes the cases in the left half of the map
    high_x: str
    origin: str  # whose cases they are
    icon: str = "dot"  # or "bell" or "person": how one is drawn in a crowd

    @property
    def classes(self) -> tuple[str, str]:
        """The positive and the negative class, as labels."""
        return capital(self.positive), capital(self.negative)

    def fill(self, label: str) -> str:
        """A label that was written before the words were known, such as "Share {positive}"."""
        return capital(label.format_map(self._asdict())) if "{" in label else label


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def gap_fillers(words: Vocabulary) -> dict[str, str]:
    """What to put for each word of `GAPS`, as it is and at the start of a sentence."""
    pairs = list(zip(GAPS, words, strict=True))
    return dict(pairs) | {capital(gap): capital(word) for gap, word in pairs}


GAPS = Vocabulary(*(f"w⟦{name}⟧" for name in Vocabulary._fields))  # for words yet to be chosen
BELLS = Vocabulary(
    "bell",
    "bells",
    "cracked",
    "sound",
    "pitch",
    "ring time",
    "large",
    "small",
    "the foundry",
    "bell",
)
