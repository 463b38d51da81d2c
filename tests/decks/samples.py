"""Small decks with odds that can be worked out by hand."""

TASKS = """\
id,name,players,chips,dice,rolls,goal,odds
even,Even,1,2,1,1,sum == 2 or sum == 4 or sum == 6,
high,High,1,2,1,1,sum >= 4,
told,Told,1,3,,,,35%
six,Six,1,4,1,1,has(6),
snake,Snake eyes,1,1,2,1,sum == 2,
first,First six,all,3,1,unlimited,has(6),
idea,Idea,1,,2,1,sum == 7,
"""


def clue_card(name, strength, slots=20):
    return "".join(f"{name},clue {number},{strength}\n" for number in range(slots))


CLUES = "card,clue,strength\n" + clue_card("Even", 0.1) + clue_card("Quick", 0.5, 5)


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name
