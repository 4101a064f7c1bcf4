from lxml import html

from eventspot import Document, Event


def test_a_document_shows_itself_with_its_markup_as_text():
    text = "😀<script>x</script> sold & left"
    events = [Event(20, 24, "sold", kind, 0.5) for kind in ("<i>Pay", "Transfer")]
    shown = html.fromstring(Document(text, events)._repr_html_())
    assert {element.tag for element in shown.iter()} == {"div", "mark", "bdi"}
    [mark] = shown.findall("mark")
    assert [mark.text, *(label.text for label in mark)] == ["sold", "<i>Pay 0.50", "Transfer 0.50"]
    assert shown.text + mark.text + mark.tail == text


def test_overlapping_gold_triggers_repeat_no_character():
    events = [Event(0, 3, "abc", "A"), Event(1, 4, "bcd", "B")]
    shown = html.fromstring(Document("abcde", events)._repr_html_())
    assert shown.text_content() == "abcAdBe"


def test_a_huge_text_says_how_much_is_not_shown():
    assert "and 10 more characters" in Document("a" * 50_010)._repr_html_()
