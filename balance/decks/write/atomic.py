from balance.sheets.write.atomic import advice as advice
from balance.sheets.write.atomic import append_file as append_file
from balance.sheets.write.atomic import as_bytes as as_bytes
from balance.sheets.write.atomic import same_file as same_file
from balance.sheets.write.atomic import write_file as write_file
from balance.sheets.write.atomic import write_files as write_files
