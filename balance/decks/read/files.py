from balance.sheets.read.files import load_sheets as load_sheets
from balance.sheets.read.text import read_bytes as read_bytes
