"""The studio's own wording of each sentence that names a flag or a command."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from balance.sheets.choices import Offers, offering
from balance.text.language import N_, rewording, say

# A sentence as its module has it, and what a page or download says instead.
INSTEAD = {
    # Reading a file
    '"{heading}" is taken for the answer; confirm it with {flag}, or name another': N_(
        '"{heading}" is taken for the answer; choose {flag} on the studio\'s Deck page, or head '
        'another column "answer"'
    ),
    'the answers are the cards\' numbers; if they are in "{heading}", add {flag}': N_(
        'the answers are the cards\' numbers; if they are in "{heading}", choose {flag} on the '
        "studio's Deck page"
    ),
    "to read it as re-rolls, add {flag}": N_(
        "to read it as re-rolls, choose {flag} on the studio's Deck page"
    ),
    '"{heading}" mostly holds text, so its numbers are not read either. If they are chips to '
    "return, move the text to another column; if not, add {flag}": N_(
        '"{heading}" mostly holds text, so its numbers are not read either. If they are chips '
        "to return, move the text to another column; if not, choose {flag} on the studio's Deck"
        " page"
    ),
    '"{heading}" is not read, but looks like {column}, which changes the odds. If it is, add '
    "{yes}; if not, add {no}": N_(
        '"{heading}" is not read, but looks like {column}, which changes the odds. Choose {yes}'
        " or {no} on the studio's Deck page"
    ),
    '"{heading}" looks like the number of dice, which changes the odds. If it is, add {yes}; if '
    "not, add {no}": N_(
        '"{heading}" looks like the number of dice, which changes the odds. Choose {yes} or '
        "{no} on the studio's Deck page"
    ),
    "add {flag}": N_("choose {flag} on the studio's Deck page"),
    '"{heading}" is taken for copies; if it is not, add {flag}': N_(
        '"{heading}" is taken for copies; if it is not, choose {flag} on the studio\'s Deck page'
    ),
    '"{heading}" is not read; if it holds the copies, add {flag}': N_(
        '"{heading}" is not read; if it holds the copies, choose {flag} on the studio\'s Deck page'
    ),
    "If so, rename it or add {yes}; if not, add {no}": N_(
        "Choose {yes} or {no} on the studio's Deck page"
    ),
    '"{heading}" could hold the copies of each card, or belong to another table. For copies, add '
    "{yes}; if not, add {no}": N_(
        '"{heading}" could hold the copies of each card, or belong to another table. Choose '
        "{yes} or {no} on the studio's Deck page"
    ),
    "The headings found are {found}. If these fit, add: {flags}": N_(
        "The headings found are {found}. If it fits, choose {flags} on the studio's Deck page"
    ),
    "The headings found are {found}. Say which holds what with --column FIELD=HEADING.": N_(
        "The headings found are {found}. Choose which holds what."
    ),
    "The headings found are {found}, and none of them can hold {absent}. Add that to the file, "
    "and if these fit, add: {flags}": N_(
        "The headings found are {found}, and none of them can hold {absent}. Add that to the "
        "file, and if it fits, choose {flags} on the studio's Deck page"
    ),
    '--column or [columns]: "{heading}" cannot hold both {other} and {name}; give it to one of '
    "them": N_(
        '"{heading}" cannot hold both {other} and {name}; undo a choice, or correct [columns] in '
        "the settings"
    ),
    "read as {page}; if letters look wrong, save the file as UTF-8, or name its code page with "
    "--encoding": N_(
        "read as {page}; if letters look wrong, save the file as UTF-8, or choose its encoding "
        "on the studio's Deck page"
    ),
    "{path}: not text in {encoding}; save it as UTF-8, or name its code page, as in --encoding "
    "windows-1250": N_("{path}: not text in {encoding}; save it as UTF-8, or choose its encoding"),
    'the sheet "{name}" seems to hold cards, and is not read; see why with --sheet "{name}"': N_(
        'the sheet "{name}" seems to hold cards, and is not read; choose it on the studio\'s '
        "Deck page to see why"
    ),
    '{path}: no sheet is called "{name}"; give --sheet one of {titles}': N_(
        '{path}: no sheet is called "{name}"; choose one of {titles}'
    ),
    "{message}; did you mean {flag}?": N_(
        "{message}; if it fits, choose {flag} on the studio's Deck page"
    ),
    "pick a sheet with --sheet": N_("move the deck to a workbook of its own"),
    "{path}: lists {names} hold decks; pick one with --sheet": N_(
        "{path}: lists {names} hold decks; choose one"
    ),
    "{path}: sheets {names} hold decks; pick one with --sheet": N_(
        "{path}: sheets {names} hold decks; choose one"
    ),
    "{path}: {names} each hold a log; pick one with --sheet": N_(
        "{path}: {names} each hold a log; choose one"
    ),
    "{place}: this is a play-test log; name a deck here, and give the log to balance fit": N_(
        "{place}: this is a play-test log; open the studio with its deck, and set log under [decks]"
    ),
    "{path}: this is a baseline of balance check, not a deck; name the deck's file here, and give"
    " this one to --baseline or to balance diff": N_(
        "{path}: this is a baseline, not a deck; open the studio with the deck's file"
    ),
    "--set {given}": "{given}",
    "--all shows each warning's kind": N_("the kinds are {kinds}"),
    # Logs and fitted strengths
    "{path}: this is a {noun}; name a play-test log here, with a header like {example}, and give "
    "a clue deck with --deck": N_(
        "{path}: this is a {noun}; a play-test log has a header like {example}"
    ),
    "{path}: no row names the columns; name a play-test log here, with a header like {example}, "
    "or say which heading holds each with --column FIELD=HEADING": N_(
        "{path}: no row names the columns; a play-test log has a header like {example}"
    ),
    "{path}: {notes} cannot be written, so the new rounds count for the clues as they read now; "
    "run balance clues where it can, and commit that file": N_(
        "{path}: {notes} cannot be written, so the new rounds count for the clues as they read "
        "now; allow writing to its folder"
    ),
    "strength_correlation or a lone_solve column is damaged, so all four are passed over; clear "
    "them, or run balance fit again": N_(
        "strength_correlation or a lone_solve column is damaged, so all four are passed over; "
        "clear them, or get a new fitted copy from Play test"
    ),
    "{name}_low, {name}_high or {name}_rounds is damaged, so the interval is passed over and "
    "{name} counts as a rough guess; run balance fit again": N_(
        "{name}_low, {name}_high or {name}_rounds is damaged, so the interval is passed over and "
        "{name} counts as a rough guess; get a new fitted copy from Play test"
    ),
    "{name} lies outside {name}_low to {name}_high, so the interval is passed over; clear it, or "
    "run balance fit again": N_(
        "{name} lies outside {name}_low to {name}_high, so the interval is passed over; clear it,"
        " or get a new fitted copy from Play test"
    ),
    "fitted_from is damaged, so a reworded clue would go unnoticed; run balance fit again": N_(
        "fitted_from is damaged, so a reworded clue would go unnoticed; get a new fitted copy "
        "from Play test"
    ),
    "Fit again with another --seed, and compare the figures.": N_(
        "Play more rounds before you rely on the figures."
    ),
    "Keep all rounds in this log, and give the original deck as --deck.": N_(
        "Keep all rounds in this log, and work on the original deck."
    ),
    "--log leaves out the deck's own log, {path}.": N_("The deck's own log, {path}, is left out."),
    "Add --log {path} to count its rounds too.": N_(
        "To count its rounds too, list both logs as log under [decks]."
    ),
    # Cards
    '"balance goals" lists the values': N_(
        '"How to write a goal" on the card\'s page lists the values'
    ),
    'Try one: balance try "kind >= 4" --dice 5 --rolls 3 --keep yes': N_(
        "Try one: Goal kind >= 4, Dice 5, Rolls 3, Keep yes"
    ),
    "{cause} (in try and advise, that is --for)": "{cause}",
    "set players to 2 or all (in try and advise: --for 2)": N_("set players to 2 or all"),
    "for one side against the other, make it a solo card (players 1, or --for 1); its chance can "
    'then go under "odds" on a duel without a goal': N_(
        "for one side against the other, make it a solo card (players 1); its chance can then go "
        'under "odds" on a duel without a goal'
    ),
    "No --keep was given, so every roll throws all the dice again.": N_(
        "Keep is blank, so every roll throws all the dice again."
    ),
    "Rewrite the clues that `balance clues --all` names for each.": N_(
        "Each card's own entry names the clues to rewrite."
    ),
    "Correct the rows that `balance clues --all` lists.": N_(
        "Each card's own entry names the rows to correct."
    ),
    "Spread the rewards from easy to hard, or empty the chips column and let `balance tune` fill "
    "it.": N_(
        "Spread the rewards from easy to hard, or empty the chips column and let the Tune page "
        "fill it."
    ),
    "Change its goal; `balance rewards` says what would fit.": N_(
        "Change its goal; the Deck page says what would fit."
    ),
    "To judge them as one deck, name the second with --with.": N_(
        "To judge them as one deck, list both files as tasks under [decks]."
    ),
    "Only the warnings, `tune` and `invent` count the dice in the box.": N_(
        "Only the warnings, Tune and Find a card count the dice in the box."
    ),
    # Whole games
    "a game needs every card's chips, and there are none for {cards}; fill in the chips column, "
    "or let `balance tune` price them": N_(
        "a game needs every card's chips, and there are none for {cards}; fill in the chips "
        "column, or let the Tune page price them"
    ),
    '"{name}" has no chips; fill in the chips, or let `balance tune` price the deck': N_(
        '"{name}" has no chips; fill in the chips, or let the Tune page price the deck'
    ),
    "To find starting chips that even the seats, add `--fair-start` to `simulate`.": N_(
        "The Rules page finds starting chips that even the seats."
    ),
    "Change their odds with `balance tune --vary dice,rolls`, or give them other goals.": N_(
        "The Tune page can try other dice or rolls; if none help, give them other goals."
    ),
    "Give {cards} goals with odds of {low} to {high}%: `balance invent --odds {low}..{high}%` "
    "finds some, and `balance try` checks your own.": N_(
        "Give {cards} goals with odds of {low} to {high}%. The page Find a card lists some."
    ),
    "The setting zocken.bank_limit=false shows how many the box needs.": N_(
        "To see how many the box needs, try a larger bank on the Rules page."
    ),
    "Try a longer guessing.track, or another scoring table, with --compare.": N_(
        "Try a longer track, or another scoring table, on the Rules page."
    ),
    "Help whoever is behind, or let late rounds count for more, and try it with --compare.": N_(
        "Help whoever is behind, or let late rounds count for more, and try it on the Rules page."
    ),
    "These races are long, so fewer were played; --games asks for more.": N_(
        "These races are long, so fewer were played."
    ),
    "Games with this deck are long, so fewer were played; --games asks for more.": N_(
        "Games with this deck are long, so fewer were played."
    ),
    "These games are long, so fewer were played; --games asks for more.": N_(
        "These games are long, so fewer were played."
    ),
    "whole games need Numba, which cannot be loaded ({cause}); install it with `pip install "
    "numba`. A report needs none with --games 0, and a check with --set check.games=0": N_(
        "whole games need Numba, which cannot be loaded ({cause}); install it with `pip install "
        "numba`"
    ),
    # Tune, Rules and Find a card
    "It holds no card of {decks}, which stays as it is; --only tunes another file.": N_(
        "It holds no card of {decks}, which stays as it is."
    ),
    "To see a card's odds with other dice or rolls, use balance try.": N_(
        "To see a card's odds with other dice or rolls, open the card."
    ),
    "{name} has a new {field} column, which --column {field}= would keep from being read. Leave "
    "that out from now on.": N_(
        "{name} has a new {field} column. It is not read while your settings say that no column "
        "holds {field}."
    ),
    "The balance_… columns are left blank in {name}, as their figures no longer hold. Fill them "
    "again with balance annotate.": N_(
        "The balance_… columns are left blank in {name}, as their figures no longer hold. The "
        "Deck page makes a new annotated deck."
    ),
    "Tune with --only {path}.": N_("Choose {path} as the file to tune."),
    "Tune with --only {path} to price it.": N_("To price it, choose {path} as the file to tune."),
    "To even out the cards' effects too, add --vary dice,rolls.": N_(
        "To even out the cards' effects too, let dice and rolls change."
    ),
    "With a higher --max-changes, it may find one.": N_(
        "If more cards may change, it may find one."
    ),
    "varying dice or rolls needs games to go by; give --games 1 or more": N_(
        "varying dice or rolls needs games to go by; choose how many"
    ),
    "Try it in a play test, or search with those bots: --bots {bot}.": N_("Try it in a play test."),
    "Nothing fits: no card could be tried with these dice, rolls and keeping. They do not go "
    "together, or are too big to search; balance try solves a single card.": N_(
        "Nothing fits: no card could be tried with these dice, rolls and keeping. They do not go "
        "together, or are too big to search."
    ),
    "a grid holds 1 to {most} variants; change the {field}": N_(
        "{field} takes 1 to {most} values; give a shorter range"
    ),
    "Allow other odds, dice or rolls, or try another seed.": N_("Allow other odds, dice or rolls."),
    # Downloads
    "Add csv to --formats for them all.": N_("The studio's Deck page has them all."),
    "The cards of {others} count towards the verdicts, but are not written; name a file with "
    "--only to annotate it.": N_(
        "The cards of {others} count towards the verdicts, but are not written."
    ),
}
_offers: Offers = {}  # kept from job to job, as are the decks whose warnings make them


@contextmanager
def in_studio() -> Iterator[None]:
    """Within this, messages speak of pages and buttons."""
    with rewording(INSTEAD), offering(_offers):
        yield


def beside_buttons(message: object) -> str:
    """A message for where its choices follow as buttons, so that it need not spell them out."""
    text, where = str(message), say("on the studio's Deck page")
    if where not in text:
        return text
    named = "|".join(re.escape(words) for words in _offers if words in text and words[-1] == "]")
    choices = rf"(?:{named})(?: \w+ (?:{named}))? " if named else ""
    return re.sub(f"(?:{choices})?{re.escape(where)}", say("below"), text)
