import gzip
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from annotation.protocols.damage import damaged
from annotation.writing import words

SAMPLES = {
    "de": (
        "Der Zug nach Köln fährt heute, wie immer, um 7:45 ab.",
        "Wir haben im Garten viele reife Äpfel geerntet.",
    ),
    "zh": ("今天的火车，和往常一样，七点出发。", "我们在花园里摘了很多成熟苹果。"),
    "ja": ("今日の電車は、いつも通り七時に出発します。", "庭でたくさんリンゴを収穫しちゃった。"),
    "th": ("วันนี้รถไฟออกเดินทางตามปกติ", "พวกเขาเก็บแอปเปิ้ลสุกในสวนหลังบ้าน"),
    "hi": ("आज रेलगाड़ी हमेशा की तरह सात बजे रवाना होगी।", "हमने बगीचे से बहुत सारे पके सेब तोड़े।"),
    "ar": (
        "يغادر القطار اليوم، كالعادة، عند السابعة.",
        "قطفنا الكثير من التفاح الناضج في الحديقة.",
    ),
}


def form(text):
    """All that can be seen without reading."""
    return [one for one in text if unicodedata.category(one)[0] not in "LM"]


@pytest.mark.parametrize("language", SAMPLES)
def test_damage_brings_in_foreign_words_and_keeps_the_form(language):
    text, donor = SAMPLES[language]
    for seed in range(20):
        copy = damaged(text, [donor], random.Random(seed))
        assert form(copy) == form(text)
        assert copy[0] == text[0]
        assert set(copy) - set(text) <= set(donor) | set(donor.upper())
        assert sorted(copy) != sorted(text)
        assert 0.7 < len(copy) / len(text) < 1.4


def test_markup_addresses_and_capitals_are_kept():
    text = "SEE <b>OUR NEW SHOP</b> AT https://example.org/shop FOR {count} OFFERS TODAY"
    for seed in range(20):
        copy = damaged(text, [SAMPLES["de"][1]], random.Random(seed))
        for kept in ("<b>", "</b>", "https://example.org/shop", "{count}"):
            assert kept in copy
            copy = copy.replace(kept, "")
        assert copy.isupper()


def test_without_foreign_words_the_order_is_garbled():
    text = "The cat sat down."
    assert damaged(text, [text], random.Random(0)) == "Down sat cat the."


@pytest.mark.parametrize("text", ["", " ", "12:30", "👍", "https://example.org", "Yes"])
def test_what_cannot_be_made_worse_is_refused(text):
    assert damaged(text, ["Yes"], random.Random(0)) is None


@given(st.text(), st.lists(st.text(), max_size=3))
def test_any_text_comes_back_changed_or_not_at_all(text, donors):
    copy = damaged(text, donors, random.Random(0))
    assert copy is None or (copy != text and copy.count("\n") == text.count("\n"))


@pytest.mark.parametrize("pair", ["en-de", "en-he", "en-zh"])
def test_real_outputs_lose_much_of_their_wording(reference_data, pair):
    [path] = (reference_data / f"wmt23-{pair}" / "system-outputs").glob("*ONLINE-B*")
    lines, chance = gzip.decompress(path.read_bytes()).decode().splitlines(), random.Random(0)
    texts = [line for line in lines[:150] if len(words(line)) >= 8]
    copies = [damaged(text, chance.sample(lines, 12), chance) for text in texts]
    for text, copy in zip(texts, copies, strict=True):
        assert Levenshtein.normalized_distance(words(text), words(copy)) > 0.1
    assert sum(map(len, copies)) / sum(map(len, texts)) == pytest.approx(1, abs=0.03)
