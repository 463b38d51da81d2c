from balance.sheets.write.document import edit_document as edit_document
from balance.sheets.write.document import new_document as new_document
