from balance.sheets.read.packed import lines_of as lines_of
