from balance.sheets.write.xlsx_ranges import widen_ranges as widen_ranges
