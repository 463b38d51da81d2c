from balance.sheets.read.table import Rows as Rows
