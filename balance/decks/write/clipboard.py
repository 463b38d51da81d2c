from balance.sheets.write.clipboard import as_pasted as as_pasted
