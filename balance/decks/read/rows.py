from balance.sheets.read.rows import REMARK as REMARK
from balance.sheets.read.rows import TITLE as TITLE
from balance.sheets.read.rows import SheetParts as SheetParts
from balance.sheets.read.rows import split_sheet as split_sheet
