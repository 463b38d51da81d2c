from balance.sheets.write.ranges import Block as Block
from balance.sheets.write.ranges import Widening as Widening
from balance.sheets.write.ranges import Written as Written
from balance.sheets.write.ranges import with_width as with_width
