import csv
import json

import pytest

from balance import api
from balance.cli import main
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import digest
from balance.project.project import Project
from balance.settings import load_settings
from balance.text.language import speaking

MARKUP = '</script><img src=x onerror="alert(1)"> {at} $&'
CARDS = {
    "Iceland": ("place", "Island", ["Geysers", "?", MARKUP, "!Miss a turn", "Puffins", "Sagas"]),
    'Café "Sacher", Wien': ("place", "", ["Cake", "Coffee", "Opera"]),
    "Albert Einstein": ("person", "", ["Violin", "Patents"]),
    "Vincent van Gogh": ("person", "", ["Ear"]),
    **dict.fromkeys(
        ["Ireland", "Iran", "Henry VIII", "Apollo 11", "Zambia", "The Eiffel Tower", "Köln"],
        ("thing", "", ["One", "Two"]),
    ),
}


@pytest.fixture
def deck(tmp_path):
    with (tmp_path / "deck.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            (answer, german, category, clue, "" if clue[0] in "?!" else "strong")
            for answer, (category, german, clues) in CARDS.items()
            for clue in clues
        ]
        csv.writer(file).writerows([("card", "answer_de", "category", "clue", "strength"), *rows])
    return tmp_path / "deck.csv"


@pytest.fixture
def open_quiz(browser, deck, monkeypatch):
    """Opens a quiz offline on a phone. A console message, dialog or request fails the test."""
    monkeypatch.chdir(deck.parent)
    monkeypatch.setattr("balance.games.guessing.quiz.result.by_need", lambda a: a.deck.cards)
    context = browser.new_context(viewport={"width": 360, "height": 640}, offline=True)
    trouble = []

    def start(lang="en", order="printed", cards=3, name="Kim", before=""):
        (deck.parent / "balance.toml").write_text(f'[guessing]\norder = "{order}"\n')
        out = deck.with_name("quiz.html")
        with speaking(lang):
            api.write_quiz(Project.of(load_settings("balance.toml")), deck, out, cards=cards)
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.add_init_script(before)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url == out.as_uri() or trouble.append(r.url))
        page.goto(out.as_uri())
        if name:
            enter(page, name, "#name")
        return page

    yield start
    context.close()
    assert trouble == []


def enter(page, text, box="#guess"):
    page.fill(box, text)
    page.press(box, "Enter")


def saved(page, deck):
    with page.expect_download() as download:
        page.click("#save")
    path = deck.with_name(download.value.suggested_filename)
    download.value.save_as(path)
    log = load_log(path, Project.of(None).clue_deck(deck))
    assert log.warnings == ()
    return log


def test_the_saved_file_is_a_log_of_what_was_played(open_quiz, deck, lang):
    page = open_quiz(lang)
    enter(page, '=Norway; "or", so')
    assert page.inner_text("#clue") == MARKUP
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    enter(page, "Ireland")
    enter(page, "icelnad")
    assert page.inner_text("#answer") == {"en": "Iceland", "de": "Island"}[lang]
    page.click("#yes")
    (early,) = saved(page, deck).rounds
    page.click("#next")
    page.click("#give-up")
    page.click("#no")
    enter(page, "the relativity man")
    enter(page, "Bohr")
    page.select_option("#judge", label="the relativity man")
    page.click("#yes")
    assert page.is_visible("#done")

    rounds = saved(page, deck).rounds
    assert [(r.card, r.guessers, r.clues, r.solved, r.guesses, r.knew) for r in rounds] == [
        ("Iceland", 1, (1, 3, 5), True, ('Norway "or", so', "Ireland"), True),
        ('Café "Sacher", Wien', 1, (1, 2), False, (), False),
        ("Albert Einstein", 1, (1,), True, (), True),
    ]
    assert rounds[0].heard == tuple(map(digest, ["Geysers", MARKUP, "Puffins"]))
    assert {each.player for each in rounds} == {"Kim"}
    assert len({each.id for each in rounds}) == 3
    assert early.id == rounds[0].id


def test_a_reload_loses_nothing_and_a_card_is_played_once_a_person(open_quiz, deck):
    page = open_quiz(order="random", cards=1)
    enter(page, "Norway")
    page.fill("#guess", "Icel")
    before = page.inner_text("main")
    page.reload()
    assert (page.inner_text("main"), page.input_value("#guess")) == (before, "Icel")
    page.fill("#guess", "Iceland")
    page.click("#next")
    page.reload()
    page.click("#yes")
    page.reload()
    assert [len(each.clues) for each in saved(page, deck).rounds] == [2]
    page.close()

    page = open_quiz(cards=2, name=None)
    assert page.inner_text("#clue") == "Cake"
    page.click("#other")
    enter(page, "Sam", "#name")
    assert page.inner_text("#clue") == "Geysers"


def test_without_storage_it_says_so_and_still_saves(open_quiz, deck):
    page = open_quiz(before="Object.defineProperty(window, 'localStorage', {get() { throw 0; }})")
    assert page.is_visible("#forgets")
    enter(page, "Iceland")
    page.click("#yes")
    assert [each.solved for each in saved(page, deck).rounds] == [True]


def test_a_typo_is_right_and_another_answer_is_not(open_quiz):
    page = open_quiz(cards=len(CARDS))
    right = {
        "Iceland": ["ICELAND!", "Icland", "island"],
        'Café "Sacher", Wien': ["cafe sacher wien"],
        "Albert Einstein": ["Einstien", "albert einstain"],
        "Vincent van Gogh": ["van gogh", "Gogh"],
        "Iran": ["Irna", "Irann"],
        "Henry VIII": ["henri viii"],
        "The Eiffel Tower": ["eifel tower", "Eiffeltower"],
        "Köln": ["Koeln", "koln"],
    }
    wrong = {
        "Iceland": ["Ireland", "Ice", "?"],
        "Albert Einstein": ["Albert"],
        "Iran": ["Iraq"],
        "Henry VIII": ["Henry VII"],
        "Apollo 11": ["Apollo 13"],
        "Zambia": ["Gambia"],
        "The Eiffel Tower": ["Tower", "the"],
    }
    judge = "([id, all]) => all.filter(g => isRight(g, quiz.cards.find(c => c.id === id)))"
    assert {id: page.evaluate(judge, [id, all]) for id, all in right.items()} == right
    assert [guess for each in wrong.items() for guess in page.evaluate(judge, list(each))] == []


def test_a_folder_of_saved_files_judges_the_deck_with_each_round_once(open_quiz, deck, capsys):
    page = open_quiz(cards=1, name=None)
    folder = deck.with_name("rounds")
    for name in ("Kim", "Sam", "Ali"):
        enter(page, name, "#name")
        enter(page, "Norway")
        enter(page, "Iceland")
        page.click("#yes")
        for copy in (1, 2):
            with page.expect_download() as download:
                page.click("#save")
            download.value.save_as(folder / f"{name}{copy}.csv")
        page.click("#other")
    with pytest.raises(SystemExit, match="0"):
        main(["clues", str(deck), "--log", str(folder), "--trials", "0", "--format", "json"])
    findings = json.loads(capsys.readouterr().out)["findings"]
    (found,) = [each for each in findings if each["kind"] == "recurring_guess"]
    assert '"Norway" was guessed in 3 of 3 rounds' in found["message"]
