from playwright.sync_api import expect

from annotation.formats.suggestions import Suggestion
from tests.browser.annotate.samples import OUTPUT, SOURCE, one_segment, span
from tests.building import numbered_texts

MISSING = {"side": "missing", "start": 0, "end": 0, "text": "", "category": ""}


def test_overlapping_errors_in_output_and_source(start):
    screen = start("mqm", one_segment())
    screen.mark("am Dienstag", "Accuracy/Mistranslation", "major")
    screen.mark("Dienstag geöffnet", "Fluency", "minor")
    screen.mark("old", "Accuracy/Omission", "minor", within="Source")
    assert screen.highlighted("overlap") == ["Dienstag"]
    expect(screen.errors().first).to_contain_text("major · Mistranslation")
    screen.submit()
    assert screen.stored()[0].shown["mqm"] == [
        [
            span(OUTPUT, "am Dienstag", "Accuracy/Mistranslation", "major"),
            span(OUTPUT, "Dienstag geöffnet", "Fluency"),
            span(SOURCE, "old", "Accuracy/Omission", side="source"),
        ]
    ]


def test_errors_can_be_changed_and_deleted(start):
    screen = start("mqm", one_segment())
    screen.mark("alte", "Style/Awkward", "minor")
    screen.mark("Dienstag", "Other", "minor")
    screen.click("Delete the error “alte”")
    screen.page.mouse.click(*screen.ends("Dienstag")[0])
    screen.classify(severity="major")
    screen.click(screen.errors().get_by_role("button").first)
    screen.classify("Fluency/Grammar")
    screen.click(screen.errors().get_by_role("button").first)
    screen.click("Change words")
    expect(screen.errors()).to_contain_text("select its new words")
    screen.select("wurde am")
    screen.press("Escape", "Enter")
    assert screen.stored()[0].shown["mqm"] == [
        [span(OUTPUT, "wurde am", "Fluency/Grammar", "major")]
    ]


def test_no_errors_must_be_said(start):
    screen = start("mqm", one_segment())
    screen.mark("alte", "Other", "minor")
    screen.click("Delete the error “alte”")
    screen.submit()
    expect(screen.message).to_have_text("Translation: mark an error, or choose “No errors”.")
    expect(screen.text()).to_be_focused()
    screen.no_errors()
    assert [one.shown for one in screen.stored()] == [{"mqm": [[]]}]


def test_a_half_made_error_is_pointed_out_and_a_bare_selection_is_dropped(start):
    screen = start("mqm", one_segment())
    screen.select("alte")
    screen.press("Escape")
    screen.mark("Dienstag", severity="major")
    screen.press("Escape", "Enter")
    expect(screen.message).to_have_text("The error “Dienstag” needs a category.")
    expect(screen.picker.get_by_role("combobox")).to_be_focused()
    screen.type("gram")
    screen.press("Enter", "Enter")
    assert screen.stored()[0].shown["mqm"] == [
        [span(OUTPUT, "Dienstag", "Fluency/Grammar", "major")]
    ]


def test_selections_snap_to_words_unless_alt_is_held(start):
    screen = start("esa", one_segment())
    screen.mark("lte Brü", severity="minor")
    screen.page.keyboard.down("Alt")
    screen.select("tag")
    screen.page.keyboard.up("Alt")
    screen.classify(severity="minor")
    screen.page.mouse.dblclick(*screen.ends("ffnet")[0])
    screen.classify(severity="minor")
    screen.press("5", "Enter")
    [errors] = screen.stored()[0].shown["esa_spans"]
    assert errors == [span(OUTPUT, text) for text in ("alte Brücke", "tag", "geöffnet")]


def test_a_whole_output_category_covers_it_all_at_the_top_severity(start):
    screen = start("mqm", one_segment())
    screen.mark("old", "Non-translation!", within="Source")
    screen.click(screen.errors().get_by_role("button").first)
    screen.classify(severity="minor")
    expect(screen.errors()).to_contain_text("major")
    screen.submit()
    assert screen.stored()[0].shown["mqm"] == [[span(OUTPUT, OUTPUT, "Non-translation!", "major")]]


def test_recent_categories_come_first(start):
    screen = start("mqm", one_segment())
    screen.mark("alte", "Locale convention/Time format", "minor")
    screen.page.reload()
    screen.select("Dienstag")
    first = screen.picker.get_by_role("option").first
    expect(first).to_have_accessible_name("Locale convention › Time format")
    screen.type("form")
    expect(first).to_have_accessible_name("Locale convention › Time format")
    assert screen.picker.get_by_role("option").count() == 6


def test_any_node_of_a_deep_typology_can_be_chosen(start):
    screen = start("mqm", one_segment(), typology="vilar-2006")
    screen.select("wurde")
    screen.type("phrase long")
    screen.press("1")
    screen.mark("alte", "Word order/Word level", "minor")
    screen.submit()
    [errors] = screen.stored()[0].shown["mqm"]
    paths = ["Word order/Phrase level/Long range", "Word order/Word level"]
    assert [error["category"] for error in errors] == paths


def test_an_error_in_the_source_belongs_to_one_output(start):
    screen = start("mqm", one_segment(OUTPUT, "Die Brücke ist zu."), outputs_per_screen=2)
    screen.select("old", within="Source")
    screen.click(screen.picker.get_by_role("button", name="Translation B"))
    screen.classify("Accuracy/Omission", "major")
    screen.no_errors("Translation A")
    screen.submit()
    omission = span(SOURCE, "old", "Accuracy/Omission", "major", "source")
    assert screen.stored()[0].shown["mqm"] == [[], [omission]]


def test_mqm_by_keyboard_alone(start):
    screen = start("mqm", one_segment())
    screen.press("ArrowRight", "ArrowRight", "Shift+ArrowRight")
    assert screen.highlighted("chosen") == ["alte Brücke"]
    screen.type("awk")
    screen.press("1", "End", "ArrowLeft", "Space", "ArrowDown", "2")
    screen.press("s", "Home", "ArrowRight")
    screen.type("omi")
    screen.press("2", "s", "Home", "o", "1")
    screen.press(*["Tab"] * 7, "Delete", "Enter")
    assert screen.stored()[0].shown["mqm"] == [
        [
            span(OUTPUT, "alte Brücke", "Style/Awkward"),
            span(OUTPUT, "geöffnet", "Style/Awkward", "major"),
            span(SOURCE, "old", "Accuracy/Omission", "major", "source"),
        ]
    ]


def test_contrastive_esa_by_keyboard_alone(start):
    screen = start("cesa", one_segment("eins zwei", "drei vier", "fünf sechs"))
    first = screen.outputs[0]
    screen.press("End", "2", *"40", "Enter", "m", "1", *"65", "Enter", *"90", "Enter")
    assert screen.stored()[0].shown == {
        "esa_spans": [
            [span(first, first.split()[1], severity="major")],
            [MISSING | {"severity": "minor"}],
            [],
        ],
        "esa": [40, 65, 90],
    }


def test_prefilled_errors_are_kept_edited_removed_or_added(start):
    given = {"alte": "Other", "Brücke": "Other", "wurde": "Other", "Dienstag": ""}
    suggestions = [
        Suggestion(system="sys0", segment=1, severity="minor", text=text, category=category)
        for text, category in given.items()
    ]
    screen = start("mqm", one_segment(), suggestions=suggestions)
    screen.click(screen.errors().nth(1).get_by_role("button").first)
    screen.classify(severity="major")
    screen.click("Delete the error “wurde”")
    screen.mark("geöffnet", "Other", "minor")
    screen.page.reload()
    screen.submit()
    expect(screen.message).to_have_text("The error “Dienstag” needs a category.")
    screen.classify("Accuracy")
    screen.submit()
    [errors] = screen.stored()[0].shown["mqm"]
    assert [(one["text"], one["origin"], one.get("suggestion")) for one in errors] == [
        ("alte", "kept", 0),
        ("Brücke", "edited", 1),
        ("Dienstag", "edited", 3),
        ("geöffnet", "added", None),
    ]


def test_an_empty_output_can_be_faulted_where_the_source_cannot_be_marked(start):
    screen = start("generation-errors", numbered_texts(1, outputs={"silent": [""]}))
    screen.press("m")
    screen.classify("Irrelevant", "major")
    screen.submit()
    [judgement] = screen.stored()
    assert judgement.shown == {
        "errors": [[MISSING | {"category": "Irrelevant", "severity": "major"}]]
    }


def test_dragging_just_above_the_controls_selects_only_the_dragged_word(start):
    output = " ".join(f"word{number}x" for number in range(300))
    screen = start("mqm", numbered_texts(1, outputs={"a": [output]}))
    for word in ("word82x", "word88x", "word94x"):
        first, (x, y) = screen.ends(word)
        screen.page.mouse.move(*first)
        screen.page.mouse.down()
        screen.page.mouse.move(x, y, steps=2)
        screen.page.wait_for_timeout(150)  # Long enough for the browser to start scrolling.
        screen.page.mouse.move(x - 1, y)
        screen.page.mouse.up()
        expect(screen.picker.locator("q")).to_have_text(word)
        screen.press("Escape")


def test_typing_after_a_slash_jumps_to_a_word(start):
    screen = start("mqm", one_segment())
    screen.type("/di/")
    assert screen.highlighted("chosen") == ["Dienstag"]
    screen.press("Shift+ArrowRight")
    screen.type("mistr2/fw")  # no word begins so, and F is no shortcut here
    screen.press("Escape")
    screen.type("/br")
    screen.press("Space")
    screen.type("spel1")
    screen.submit()
    assert screen.stored()[0].shown["mqm"] == [
        [
            span(OUTPUT, "Dienstag geöffnet", "Accuracy/Mistranslation", "major"),
            span(OUTPUT, "Brücke", "Fluency/Spelling"),
        ]
    ]
