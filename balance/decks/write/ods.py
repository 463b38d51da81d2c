from balance.sheets.write.ods import edit_ods as edit_ods
from balance.sheets.write.ods import new_ods as new_ods
