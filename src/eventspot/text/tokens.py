"""Words with their offsets, in any language."""

import regex

from eventspot.document import Span
from eventspot.text.folding import Folding
from eventspot.text.scripts import UNSPACED, letters_of

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{letters_of(UNSPACED)}\p{{Variation_Selector}}]]"
# Hyphens and apostrophes split words, so the `induced` of `heparin-induced` can be a trigger.
# Underscores (Vietnamese corpora), soft hyphens and joiners do not.
_TOKEN = regex.compile(
    rf"{_LETTER}+(?:[_\u00ad\u200c\u200d\u2060]{_LETTER}+)*|\d+(?:[.,]\d+)*"
    r"|[^\s\p{Cf}\p{Cc}\p{Variation_Selector}]",
    regex.VERSION1,
)
_VISIBLE = regex.compile(r"[^\s\p{Cf}\p{Cc}\p{Variation_Selector}]")
_HAN_GAP = regex.compile(r"(?<=\p{Han})[\s\p{Cf}]+(?=\p{Han})")
# The segmenter takes hundreds of bytes a character, and no word goes past a full stop.
_CHINESE_BLOCK = regex.compile(r"(?s).{1,10000}[^。]*")
_FOLDING = Folding()


def word_spans(text: str, lang: str) -> list[Span]:
    return split_words(text.translate(_FOLDING), lang)


def split_words(folded: str, lang: str) -> list[Span]:
    if lang == "zh":
        blocks = _CHINESE_BLOCK.finditer(folded)
        return [span for block in blocks for span in _split_chinese(block[0], block.start())]
    return [found.span() for found in _TOKEN.finditer(folded, concurrent=False)]


def _split_chinese(folded: str, at: int) -> list[Span]:
    import rjieba

    # A line wrap may fall inside a word, so the segmenter sees the text without such gaps.
    offsets: list[int] = []
    start = 0
    for gap in _HAN_GAP.finditer(folded):
        offsets.extend(range(at + start, at + gap.start()))
        start = gap.end()
    offsets.extend(range(at + start, at + len(folded)))
    return [
        (offsets[first], offsets[last - 1] + 1)
        for word, first, last in rjieba.tokenize(_HAN_GAP.sub("", folded))
        if _VISIBLE.search(word)
    ]
