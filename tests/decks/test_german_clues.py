"""German and bilingual clue decks, and the intervals of a fit, as a deck is read."""

import json

import pytest

from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard, Evidence, Joint, Slot
from balance.games.guessing.checks.text import slot_number, text_faults
from balance.games.guessing.deck.actions import reads_as_action
from balance.games.guessing.deck.fields import JOINT_NOTES
from balance.games.guessing.deck.fitted import write_fitted
from balance.games.guessing.fit.records import FittedCard, FittedClue
from balance.project.load import load_deck
from balance.sim.statistics import Estimate
from balance.text.language import speaking


def rules(answer, clue):
    card = ClueCard("c", answer, "", (Slot("clue", clue, None, 1),))
    return [fault.kind for fault in text_faults([card])]


def pairs(text):
    return [each.split(":") for each in text.split()]


def deck(tmp_path, text, name="deck.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return load_deck(tmp_path / name)


@pytest.mark.parametrize(
    ("answer", "clue"),
    [
        ("Leuchtturm", "Der Leuchtturmwärter wohnt in mir"),
        ("Die Sonne", "Mein Sonnenlicht wärmt"),
        ("Die Sonne", "Sonnenlicht wärmt"),
        ("Das Ei", "Ich bin ein Ei"),
        ("Der Schiefe Turm", "Ich bin die Spitze des Schiefen Turms"),
        *(
            (answer, f"Ich mag {word}")
            for answer, word in pairs(
                "Baum:Bäume Buch:Bücher Apfel:Äpfeln Museum:Museen Königin:Königinnen Ei:Eier "
                "Kürbis:Kürbisse Stern:Seesterne Spiegel:Rückspiegel Fuß:Füße "
                "Sonne:Sonnenuhren "
                "Katze:Katzen Wald:Wälder Eisen:Eisenbahnen"
            )
        ),
    ],
)
def test_the_answer_in_a_german_form(answer, clue):
    assert rules(answer, clue) == ["answer_in_clue"]


@pytest.mark.parametrize(
    ("answer", "word"),
    pairs(
        "Eis:Eisberge Eis:Speiseeis Uhr:Sanduhren Bär:Eisbären Insel:Halbinseln Wien:Wiener "
        "Mond:Vollmond Kirsche:Kirschkerne Hund:Hundehütten Haus:Hochhäuser Sonne:Abendsonne "
        "Ball:Fußballplätze Berg:Bergarbeiter Schuh:Turnschuhe Bäcker:Bäckermeister Pizza:Pizzen "
        "Katze:Kätzchen Vogel:Vöglein Arzt:Ärztinnen Sonne:sonniges Rom:römisches Bremen:Bremer "
        "China:chinesisches München:Münchner München:Muenchen Baer:Bären Löwe:Loewenmaehnen "
        "Eiffelturm:Eiffel-Turm Eiffel-Turm:Eiffelturm Leuchtturm:Turm "
        "Buch:Bücherregale Mond:Mondlicht"
    ),
)
def test_a_compound_that_may_be_chance_only_warns(answer, word):
    assert rules(answer, f"Ich mag {word}") == ["answer_word_in_clue"]


@pytest.mark.parametrize(
    ("answer", "word"),
    pairs(
        "Eis:Reis Eis:Preise Eis:Eisen Eis:Eisenbahnen Eis:Ausweise Eis:Umkreis Eis:Ameisen "
        "Eis:Speisen Eis:Hinweise Eis:Vorspeise Eis:Weltreisen Eis:Hufeisen Eis:Milchreis "
        "Reis:Reisen Reis:Kreise Wein:Schweine Wein:weinen Rose:Matrosen Ente:Studenten "
        "Affe:Giraffen Hund:Jahrhunderte Stern:Schwestern Stern:Ostern Eule:Keulen Rom:Romane "
        "Rom:Strom Maus:Mausoleen Ball:Balladen Wind:Windeln Tor:Torten Tor:Motoren Wal:Wälder "
        "Ei:Polizei Ohr:Rohre Tisch:romantisch Uhr:Zufuhr Arm:Alarm Tee:Kakteen Oper:Operationen "
        "Schach:Schachteln Kamm:Kammern Schere:Scherben Wand:Wanderungen Hand:Handlungen "
        "Kran:Krankenhäuser Ring:Monitoring Burg:Bürger"
    ),
)
def test_a_word_that_only_looks_alike(answer, word):
    assert rules(answer, f"Ich mag {word}") == []


@pytest.mark.parametrize(
    ("answer", "word"),
    pairs(
        "Bär:Bar Kuchen:Küchen Rabe:Wassergraben Tomate:Geldautomaten China:Bohrmaschinen "
        "Gans:Sinnesorgans Wolf:Wolframs Schule:Schulden Kette:Bootdisketten Glas:Glasnost "
        "Turm:Sandsturm Reis:Nobelpreise Schwan:Schwankungen Topf:Schlachtopfer Brief:Briefstil "
        "Kohl:Kohlensäure Reis:Reißverschlüsse"
    ),
)
def test_what_shape_cannot_tell_never_fails_the_gate(answer, word):
    assert "answer_in_clue" not in rules(answer, f"Ich mag {word}")


def test_a_warning_names_the_word_even_among_keywords():
    card = ClueCard("c", "Leuchtturm", "", (Slot("clue", "Leuchtturmwärter", None, 1),))
    (fault,) = text_faults([card])
    assert fault.kind == "answer_word_in_clue"
    assert str(fault.message).endswith('away with "Leuchtturmwärter".')


@pytest.mark.parametrize(
    ("answer", "clue"), [("Die Hard", "I am hard to kill"), ("Bear", "I am the Bearded one")]
)
def test_english_is_not_read_as_german(answer, clue):
    assert "answer_in_clue" not in rules(answer, clue)


def test_what_reads_as_an_action():
    actions = (
        "Setze eine Runde aus|Miss a turn.|Skip your next turn|Go back 2 spaces|Aussetzen!"
        "|Gehe drei Felder zurück|Rücke 1 Feld vor|2 Felder vor|Move forward two spaces"
        "|Du musst einmal aussetzen|Pech gehabt! Setze eine Runde aus.|Leider musst du aussetzen"
        "|Du darfst noch einmal raten|Der nächste Spieler setzt aus|Gehen Sie 2 Felder zurück"
        "|Ruecke fuenf Felder vor|+2 Felder|Gib einen Chip ab|Sorry, lose a turn|Free guess"
        "|Move ahead 2 spaces and guess again|Trade places with the player on your left"
    )
    clues = (
        "I never miss a turn|Miss a turn and I recalculate|Ich gehe zwei Felder vor|Two steps"
        "|Ich gehe nie zurück|Mein Motor setzt aus|Wer auf mir landet, setzt eine Runde aus"
        "|Man darf mich nicht aussetzen|My players lose points|Two steps forward, one step back"
    )
    assert all(map(reads_as_action, actions.split("|")))
    assert not any(map(reads_as_action, clues.split("|")))


def test_an_action_without_its_mark_is_warned_of(tmp_path):
    read = deck(tmp_path, "card,clue,strength\nOwl,I hoot,0.5\nOwl,Miss a turn,0.1\n")
    assert len(read.warnings) == 1
    assert 'write "!Miss a turn"' in read.warnings[0]


EN, DE = ["I shine", "!Miss a turn"], ["Mein Sonnenlicht wärmt", "Setze aus"]
NAMES = {"answer": "Sun", "answer_de": "Die Sonne"}
LAYOUTS = {
    "long.csv": "answer,answer_de,clue,clue_de\n"
    f"Sun,Die Sonne,{EN[0]},{DE[0]}\n,,{EN[1]},{DE[1]}\n",
    "wide.csv": "answer,answer_de,clue 1,clue 2,clue_de 1,clue_2_de\n"
    + ",".join([*NAMES.values(), *EN, *DE]),
    "lists.json": json.dumps([NAMES | {"clues": EN, "clues_de": DE}]),
    "nested.json": json.dumps(
        [NAMES | {"clues": [{"text": en, "text_de": de} for en, de in zip(EN, DE, strict=True)]}]
    ),
    "lists.toml": f'[[cards]]\nanswer="Sun"\nanswer_de="Die Sonne"\nclues={EN}\nclues_de={DE}\n',
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".ods", ".json", ".toml"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_both_languages_and_intervals_outlast_a_fit(tmp_path, name, suffix):
    read = deck(tmp_path, LAYOUTS[name], name)
    clue = FittedClue(1, Estimate(0.0001, 0.0001, 0.2), 3)
    together = Joint(0.1, 0.3, 0.2, 0.4)
    fitted = FittedCard(read.cards[0], Estimate(0.5, 0.25, 0.75), (clue,), 4, 2, 1.0, together)
    write_fitted(read, [fitted], tmp_path / f"fitted{suffix}")
    again = load_deck(tmp_path / f"fitted{suffix}")
    (card,) = again.cards
    assert not again.warnings
    assert (card.evidence, card.joint) == (Evidence(0.25, 0.75, 4), together)
    assert (card.slots[0].strength, card.slots[0].evidence) == (0.0001, Evidence(0.0001, 0.2, 3))
    assert [card.shown_answer, *(slot.shown_text for slot in card.slots)] == ["Sun", *EN]
    with speaking("de"):
        shown = [card.shown_answer, *(slot.shown_text for slot in card.slots)]
    assert shown == ["Die Sonne", DE[0], "!Setze aus"]
    assert [(f.kind, slot_number(f)) for f in text_faults([card])] == [("answer_in_clue", 1)]


@pytest.mark.parametrize("cells", ["0.4,0.6,3", "x,0.6,3", ",0.6,3", "0.6,0.1,3", "0.1,0.6,-1"])
def test_a_damaged_interval_is_passed_over(tmp_path, cells):
    header = "card,clue,strength,strength_low,strength_high,strength_rounds"
    read = deck(tmp_path, f"{header}\nOwl,I hoot,0.3,{cells}\n")
    assert (read.cards[0].slots[0].strength, read.cards[0].slots[0].evidence) == (0.3, None)
    assert "passed over" in read.warnings[0]


@pytest.mark.parametrize("cells", [",.5,.4,.6", "x,.5,.4,.6", "-1.5,.5,.4,.6", "0,.3,.4,.6"])
def test_damaged_correlations_are_passed_over(tmp_path, cells):
    header = ",".join(["card,clue,strength", *JOINT_NOTES])
    read = deck(tmp_path, f"{header}\nOwl,I hoot,0.3,{cells}\n")
    assert read.cards[0].joint is None
    assert "passed over" in read.warnings[0]


def test_lists_of_the_wrong_length_cost_no_card(tmp_path):
    card = {"answer": "Owl", "clues": ["a", "b"], "strengths": [0.1, 0.2]}
    read = deck(tmp_path, json.dumps([card | {"clues_de": ["c"], "strength_low": [0]}]), "d.json")
    assert len(read.cards) == 1
    assert len(read.warnings) == 2


@pytest.mark.parametrize(
    "text",
    [
        "answer_de;clue_de\nSonne;Ich wärme",
        "answer;answer_de;clue;clue_de\n;Sonne;;Ich wärme",
        "answer;answer_de;clue;clue_de\nSun;Sonne;I shine;Ich wärme\nSun;;;Ich wärme",
        "answer;answer_de;clue 1;clue 2;clue_de 1;clue_de 2\nSun;Sonne;;;Ich wärme;?",
        "answer_en;answer_de;clue_en;clue_de\nSun;Sonne;I shine;Ich wärme",
        "Antwort (EN);Antwort (DE);Hinweis (EN);Hinweis (DE)\nSun;Sonne;I shine;Ich wärme",
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_german_columns_alone_or_headed_by_language(tmp_path, text, suffix):
    read = deck(tmp_path, text)
    clue = FittedClue(1, Estimate(0.3, 0.1, 0.5), 3)
    fitted = FittedCard(
        read.cards[0], Estimate(0.5, 0.25, 0.75), (clue,), 4, 2, 1.0, Joint(0, 0.3, 0.2, 0.4)
    )
    write_fitted(read, [fitted], tmp_path / f"fitted{suffix}")
    (card,) = load_deck(tmp_path / f"fitted{suffix}").cards
    with speaking("de"):
        assert card.shown_answer == "Sonne"
        assert {slot.shown_text for slot in card.slots} - {"?"} == {"Ich wärme"}
    assert card.slots[0].strength == 0.3


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("Owl,I fly,,0.1", "row 3: clue_de is blank"),
        ("Owl,,Ich fliege,0.1", "row 3: clue is blank"),
        (",,Ich fliege,", "row 3: clue_de is not read"),
        ("Owl,Rest,!Ruhe dich aus,0.1", 'write "!Rest"'),
        ("Owl,Rest,Setze aus,0.1", 'write "!Rest"'),
    ],
)
def test_a_slot_in_one_language_gets_one_warning(tmp_path, row, warning):
    (only,) = deck(tmp_path, f"card,clue,clue_de,strength\nOwl,I hoot,Ich rufe,0.5\n{row}").warnings
    assert warning in only


def test_a_translation_under_another_heading_is_told_its_own(tmp_path):
    read = deck(tmp_path, "card,clue 1,clue 2,Hinweis 1,Hinweis 2\nOwl,a,b,c,d")
    assert sum('"clue_de' in each for each in read.warnings) == 1


def test_strengths_in_german(tmp_path):
    german = deck(tmp_path, "Karte;Hinweis;Stärke\nEule;a;Sehr schwach\n;b;mittel\n;c;stark")
    english = deck(tmp_path, "card;clue;strength\nEule;a;faint\n;b;fair\n;c;strong")
    assert german.cards == english.cards


def test_a_baseline_is_no_deck(tmp_path):
    baseline = {"format": "balance-baseline", "decks": [{"name": "deck.csv", "clues": ["a"]}]}
    with pytest.raises(BalanceError, match="a baseline of balance check, not a deck"):
        deck(tmp_path, json.dumps(baseline), "old.json")
