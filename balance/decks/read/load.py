from balance.decks.find import DeckPath as DeckPath
from balance.decks.find import find_decks as find_decks
from balance.decks.load import clue_deck as clue_deck
from balance.decks.load import decks as decks
from balance.decks.load import load_deck as load_deck
from balance.decks.load import starter_path as starter_path
from balance.decks.load import task_deck as task_deck
from balance.settings import reading_of as reading_of
