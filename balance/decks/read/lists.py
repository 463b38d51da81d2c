from balance.sheets.read.lists import Keyed as Keyed
from balance.sheets.read.lists import all_lists as all_lists
from balance.sheets.read.lists import deck_lists as deck_lists
