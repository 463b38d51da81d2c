"""Reference values for the forms beyond plain goals, worked out before any code was written."""

from typing import NamedTuple


class Row(NamedTuple):
    goal: str
    dice: str
    rolls: int | str
    keep: str
    seats: str
    extra: str = ""
    mean: str = ""
    players: int | str = 1
    table: int = 1


FIGURES = {
    "risk-top-die": Row(
        "max of attack > max of defence",
        "3 attack + 2 defence",
        1,
        "no",
        "3667/7776",
        extra="43582295/60466176",
    ),
    "risk-both": Row(
        "die(3) of attack > die(2) of defence and die(2) of attack > die(1) of defence",
        "3 attack + 2 defence",
        1,
        "no",
        "1445/3888",
        extra="9148295/15116544",
    ),
    "traffic-light": Row(
        "sum of red < sum of yellow < sum of green",
        "1 red + 1 yellow + 1 green",
        3,
        "yes",
        "161087/314928",
        extra="11514365/17006112",
    ),
    "colour-history": Row(
        "total(sum of red) > total(sum of white) + 5",
        "1d6 red + 1d4 white",
        3,
        "no",
        "457/1728",
        extra="44093/110592",
    ),
    "better-pool": Row(
        "max(sum of red, sum of white) >= 10", "2 red + 2 white", 1, "no", "11/36", extra="671/1296"
    ),
    "fudge": Row("sum >= 2", "4dF", 1, "no", "5/27", extra="245/729"),
    "exploding-hits": Row("count(4..6) >= 4", "3d6!", 1, "no", "71/864"),
    "ones-wild": Row(
        "kind >= 5 with wild(1)",
        "5",
        3,
        "yes",
        "22667723/68024448",
        extra="11243330527/22039921152",
    ),
    "flip-one": Row("straight >= 4 with flip(1)", "4", 2, "yes", "359/864", extra="352799/559872"),
    "nudge-two": Row("kind >= 3 with nudge(2)", "3", 1, "no", "7/18", extra="203/324"),
    "two-powers": Row(
        "has(2, 2, 5, 5) with wild(6) and change(1) unless has(1)",
        "4",
        2,
        "no",
        "25451/93312",
        extra="433721/944784",
    ),
    "wild-duel": Row(
        "most kind with wild(1)", "4", 1, "no", "72781/104976 32195/104976", players=2, table=2
    ),
    "threes-six": Row(
        "sum - 3 * count(3) <= 6",
        "5",
        "unlimited",
        "lock, at least 1",
        "145501231037/235092492288",
        extra="145501231037/235092492288",
    ),
    "two-rerolls": Row(
        "count(8..10) >= 5", "5d10", 2, "yes, reroll 2", "11421/500000", extra="14844141/200000000"
    ),
    "reroll-budget": Row(
        "straight >= 4", "4", 4, "yes, reroll 3 in all", "1453/3888", extra="1453/3888"
    ),
    "dynamite": Row(
        "count(gun) >= 3 unless count(bomb) >= 3",
        "5d{arrow,bomb,one,two,beer,gun}",
        3,
        "yes, stuck(bomb)",
        "1138594/4782969",
        extra="209197649083/595077871104",
    ),
    "shrinking": Row(
        "kind >= 3", "5", "unlimited", "no, lose 1", "86561/279936", extra="86561/279936"
    ),
    "ones-leave": Row(
        "sum >= 18", "4", 3, "no, drop(1)", "28239067/120932352", extra="12570633995/52242776064"
    ),
    "spoiler": Row("kind >= 2", "3", 3, "yes, opponent", "61/81"),
    "opponent-calls": Row("opponent call x in 5..9: can_sum(x, 2)", "3", 2, "yes", "347/648"),
    "two-tasks": Row(
        "fill has(peril, peril) then has(lore, lore)",
        "5d{1,2,3,lore,peril,terror}",
        "unlimited",
        "no, lose 1",
        "1362301/60466176",
        extra="1362301/60466176",
    ),
    "castle": Row(
        "fill has(bow, horse), sum >= 4, has(lord)",
        "6d{1,2,3,bow,horse,lord}",
        "unlimited",
        "no, lose 1",
        "47976007771/156728328192",
        extra="47976007771/156728328192",
    ),
    "ship-captain-crew": Row(
        "fill several has(6) then has(5) then has(4)",
        "5",
        3,
        "no",
        "42314697971/78364164096",
        extra="418507756119871/609359740010496",
    ),
    "chance": Row("score sum", "5", 3, "yes", "1", mean="70/3"),
    "threes": Row(
        "score least sum - 3 * count(3)",
        "5",
        "unlimited",
        "lock, at least 1",
        "1",
        mean="504205555/80621568",
    ),
    "pig": Row("score total(sum) unless has(1)", "1", 5, "no", "355/864", mean="5213/648"),
    "chip-a-six": Row("score count(6) if has(6)", "4", 2, "yes", "1288991/1679616", mean="11/9"),
    "bet": Row(
        "call x in 1..4: score x if count(6) >= x",
        "5",
        3,
        "yes",
        "82145855519/117546246144",
        mean="82145855519/58773123072",
    ),
    "last-one-standing": Row(
        "knockout most sum",
        "1",
        1,
        "no",
        "134113/373248 306005/1119744 233275/1119744 59375/373248",
        players="all",
        table=4,
    ),
    "stuck-race": Row(
        "has(6, 6)",
        "2",
        3,
        "no, stuck(6)",
        "12453791461/78364164096 416259964885/2821109907456 13921900214725/101559956668416",
        players="all",
        table=3,
    ),
    "old-words": Row(
        "call score in 1..3: count(of, with) >= score", "3d{of,with,fill,fill}", 1, "no", "7/8"
    ),
}
