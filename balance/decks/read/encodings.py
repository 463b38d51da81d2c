from balance.sheets.read.encodings import code_page_name as code_page_name
from balance.sheets.read.encodings import encoding_of as encoding_of
