"""Makes the files in this folder: LibreOffice opens the tables below and saves them.

Run it by hand, with LibreOffice installed. Each language gets a profile of its own, in which
`3-4` is typed in as a date, as it is in Excel.
"""
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

TABLES = {
    "trace": """Trabalho 1 – rastreio;;;;

Instrução;Busca;Decodificação;Execução;Escrita
ld f1,0(r1);1;2;3/4;5
mul f2,f1,f1;2;3,4;5-9;10
add f3,f2,f1;3-4;56789;10-12;13
sd f3,0(r1);5-9;101112;13-14;
addi r1,r1,4;10-12;13;14;15
bne r1,r2,top;13;14;-;-
ld f1,0(r1);15;16;17,18;19
""",
    "roster": """student;name;repo
"007";João D’Ávila;repos/007
"0420";Conceição, Maria;repos/0420
""",
}

# Locale, dates as typed, and the CSV's separator and encoding.
SETTINGS = [("pt-BR", "D/M/Y;D/M;D-M", ord(";"), 1),
            ("en-US", "M/D/Y;M/D;M-D", ord(","), 76)]

PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{locale}</value></prop></item>
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="DateAcceptancePatterns" oor:op="fuse"><value>{dates}</value></prop></item>
</oor:items>
"""


def save(work: Path, locale: str, dates: str, separator: int, encoding: int) -> None:
    profile = work / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        PROFILE.format(locale=locale, dates=dates))
    for name, text in TABLES.items():
        (work / f"{name}.txt").write_text(text, encoding="utf-8")
    csv_filter = f"csv:Text - txt - csv (StarCalc):{separator},34,{encoding},1,,0,false,true,true"
    for target in ["xlsx", csv_filter]:
        subprocess.run(["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless",
                        "--infilter=Text - txt - csv (StarCalc):59,34,76,1,,0,true,true",
                        "--convert-to", target, "--outdir", work / "out", *work.glob("*.txt")],
                       check=True)
    for saved in (work / "out").iterdir():
        shutil.copy(saved, HERE / f"{saved.stem}.{locale}{saved.suffix}")


if __name__ == "__main__":
    for setting in SETTINGS:
        with tempfile.TemporaryDirectory() as folder:
            save(Path(folder), *setting)
