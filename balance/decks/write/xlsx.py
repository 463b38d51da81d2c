from balance.sheets.write.xlsx import edit_xlsx as edit_xlsx
from balance.sheets.write.xlsx import new_xlsx as new_xlsx
from balance.sheets.write.xlsx import saved as saved
