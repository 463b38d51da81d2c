from balance.sheets.write.atomic import advice as advice
