from balance.sheets.read.delimited import SEP_LINE as SEP_LINE
from balance.sheets.read.delimited import SEPARATORS as SEPARATORS
from balance.sheets.read.delimited import read_delimited as read_delimited
from balance.sheets.read.delimited import records as records
from balance.sheets.read.delimited import split_lines as split_lines
from balance.sheets.read.text import decode as decode
