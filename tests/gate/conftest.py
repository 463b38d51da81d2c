import pytest

from balance import api, check
from balance.project.project import Project as Loaded
from balance.settings import load_settings

TASKS = """id,name,text,players,chips,dice,rolls,keep,goal,copies
six,Six,Roll a six,1,4,1,1,no,has(6),8
pair,Pair,Roll a pair,1,2,3,2,yes,kind >= 2,8
even,Even,Roll even,1,3,1,1,no,count(even) == 1,8
duel,Duel,Higher wins,2,2,2,1,no,most sum,4
all,All,Highest wins,all,3,2,1,no,most sum,4
"""
CLUES = """card,clue,strength
Owl,I hoot.,weak
Owl,I fly at night.,fair
Owl,?,
Owl,I look wise.,strong
Owl,I turn my head.,strong
Owl,I eat mice.,fair
"""


class Project:
    def __init__(self, folder):
        self.tasks, self.clues = folder / "tasks.csv", folder / "clues.csv"
        self.config, self.baseline = folder / "balance.toml", folder / "base.json"
        self.tasks.write_text(TASKS)
        self.clues.write_text(CLUES)
        self.config.write_text(
            '[decks]\ntasks = "tasks.csv"\nclues = "clues.csv"\n'
            '[check]\nbaseline = "base.json"\ngames = 2000\ntrials = 200\n'
        )

    def edit(self, path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def excuse(self, **fields):
        lines = "".join(f'{key} = "{value}"\n' for key, value in fields.items())
        self.config.write_text(f"{self.config.read_text()}[[check.excuse]]\n{lines}")

    def check(self, *overrides, paths=None, **options):
        return check(paths, load_settings(self.config, overrides), **options)

    def update(self, *overrides, paths=None, **options):
        loaded = Loaded.load(self.config, overrides)
        return api.check_project(loaded, paths, update=True, **options).update

    def found(self, status, *overrides, **options):
        findings = self.check(*overrides, **options).rulings
        return {(each.rule, each.card) for each in findings if each.status == status}


@pytest.fixture
def project(tmp_path):
    """Two small decks with a fresh baseline."""
    made = Project(tmp_path)
    made.update()
    return made
