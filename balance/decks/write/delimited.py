from balance.sheets.write.delimited import cell_text as cell_text
from balance.sheets.write.delimited import edit_delimited as edit_delimited
from balance.sheets.write.delimited import new_delimited as new_delimited
from balance.sheets.write.delimited import with_rows as with_rows
