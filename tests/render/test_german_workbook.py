import openpyxl

import balance
from tests.decks.samples import TASKS, write

CLUES = "card,category,clue,strength\nRome,Place,old,0.2\nOwl,bird,wise,0.2\n"


def test_tabs_headings_and_the_usual_categories_are_german(tmp_path):
    files = write(tmp_path, "tasks.csv", TASKS), write(tmp_path, "clues.csv", CLUES)
    decks, books = list(map(balance.load_deck, files)), {}
    for lang in ("en", "de"):
        [path] = balance.write_report(decks, tmp_path / lang, formats="xlsx", games=0, lang=lang)
        books[lang] = openpyxl.load_workbook(path)
    assert not set(books["de"].sheetnames) & set(books["en"].sheetnames)
    headings = [cell.value for sheet in books["de"] for cell in sheet[3]]
    assert [text for text in headings if text[0].islower()] == []
    assert [cell.value for cell in books["de"]["Hinweiskarten"]["B"][3:5]] == ["Ort", "bird"]
