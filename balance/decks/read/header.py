from balance.sheets.headings import flag as flag
from balance.sheets.read.header import Header as Header
from balance.sheets.read.header import check_header as check_header
from balance.sheets.read.header import count_headings as count_headings
from balance.sheets.read.header import find_header as find_header
from balance.sheets.read.header import fit as fit
from balance.sheets.read.header import is_commented as is_commented
