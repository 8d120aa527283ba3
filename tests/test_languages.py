import pytest

from annotation.errors import InputError
from annotation.languages import describe, split_pair


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("en-de", ("en", "de")),
        ("eng-deu", ("en", "de")),
        ("EN-DE", ("en", "de")),
        ("English-German", ("en", "de")),
        ("en-pt-BR", ("en", "pt-BR")),
        ("zh-Hant-en", ("zh-Hant", "en")),
        ("cs-de_DE", ("cs", "de-DE")),
        ("en", ("en", "en")),
        ("pt_BR", ("pt-BR", "pt-BR")),
        ("", ("", "")),
    ],
)
def test_pairs_as_people_type_them(typed, tags):
    assert split_pair(typed) == tags


@pytest.mark.parametrize("typed", ["en-zz", "en-pt-br", "en de", "en-de-fr", "pt-BR", "es-AR"])
def test_an_unclear_pair_is_refused(typed):
    with pytest.raises(InputError):
        split_pair(typed)


@pytest.mark.parametrize(
    ("tag", "direction"),
    [("he", "rtl"), ("fa", "rtl"), ("pa-Arab", "rtl"), ("pa", "ltr"), ("zh", "ltr"), ("", "auto")],
)
def test_direction_comes_from_the_script(tag, direction):
    assert describe(tag)["direction"] == direction
