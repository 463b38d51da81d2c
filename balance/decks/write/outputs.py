from balance.sheets.write.outputs import LISTING as LISTING
from balance.sheets.write.outputs import check_outputs as check_outputs
from balance.sheets.write.outputs import is_replaceable as is_replaceable
from balance.sheets.write.outputs import read_listing as read_listing
from balance.sheets.write.outputs import write_folder as write_folder
from balance.sheets.write.outputs import write_outputs as write_outputs
