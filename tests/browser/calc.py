"""LibreOffice Calc, driven by a Basic macro in a profile of its own."""

import datetime
import shutil
import subprocess
from xml.sax.saxutils import escape

import openpyxl
import pytest

needed = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
DAY = datetime.datetime(2024, 10, 3)
# Calc takes the text as it does from the clipboard, which a headless LibreOffice lacks.
MACRO = """
Global pasted As String

Function text_getTransferData(flavor)
  text_getTransferData = pasted
End Function

Function text_getTransferDataFlavors()
  Dim flavor As New com.sun.star.datatransfer.DataFlavor
  flavor.MimeType = "text/plain;charset=utf-16"
  text_getTransferDataFlavors = Array(flavor)
End Function

Function text_isDataFlavorSupported(flavor) As Boolean
  text_isDataFlavorSupported = (flavor.MimeType = "text/plain;charset=utf-16")
End Function

Sub Paste(book, cell, text)
  pasted = text
  book.CurrentController.select(book.Sheets(0).getCellRangeByName(cell))
  book.CurrentController.insertTransferable( _
    CreateUnoListener("text_", "com.sun.star.datatransfer.XTransferable"))
End Sub

Sub Main
  book = StarDesktop.loadComponentFromURL("{address}", "_blank", 0, Array())
  {pastes}
  book.store()
  book.close(True)
End Sub
"""
LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
PROFILE = {
    "registrymodifications.xcu": '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    '<item oor:path="/org.openoffice.Setup/Office"><prop oor:name="ooSetupInstCompleted">'
    "<value>true</value></prop></item></oor:items>",
    "basic/script.xlc": f"<library:libraries {LIBRARY}>"
    '<library:library library:name="Standard" library:link="false"/></library:libraries>',
    "basic/Standard/script.xlb": f'<library:library {LIBRARY} library:name="Standard">'
    '<library:element library:name="Deck"/></library:library>',
}


def workbook(folder, rows):
    """Saved by Calc once, so that its formulas have values."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path := folder / "deck.xlsx")
    paste_and_save(path, {})
    return path


def cells(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


def paste_and_save(path, pastes):
    """Opens the file, pastes each text at its cell, and saves."""
    lines = (f'Paste book, "{cell}", {_literal(text)}' for cell, text in pastes.items())
    macro = escape(MACRO.format(address=path.as_uri(), pastes="\n".join(lines)))
    module = (
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Deck" '
        f'script:language="StarBasic">{macro}</script:module>'
    )
    profile = path.parent / "profile"
    (profile / "user/basic/Standard").mkdir(parents=True, exist_ok=True)
    for name, text in (PROFILE | {"basic/Standard/Deck.xba": module}).items():
        (profile / "user" / name).write_text(text, encoding="utf-8")
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*command, "macro:///Standard.Deck.Main"], check=True, timeout=60)


def _literal(text):
    return " & ".join(f"Chr({ord(letter)})" for letter in text)
