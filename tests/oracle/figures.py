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
    "two-of-three": Row("(max == 6) + (min == 1) + (sum == 10) >= 2", "3", 2, "yes", "359/864"),
    "doubles-double": Row("if(kind == 2, 2 * sum, sum) >= 11", "2", 2, "yes", "41/108"),
    "fresh-pair": Row("sum >= 14 and count(6) of new >= 1", "3", 2, "yes", "1211/3888"),
    "keep-only-sixes": Row("sum >= 21", "4", 3, "yes, only(6)", "507175187/2176782336"),
    "poker-duel": Row(
        "most poker", "5", 2, "yes", "16864429/28697814 11833385/28697814", players=2, table=2
    ),
    "sixes-then-low": Row(
        "most count(6), least sum",
        "3",
        2,
        "yes",
        "543103223/1088391168 545287945/1088391168",
        players=2,
        table=2,
    ),
    "alike-then-high": Row(
        "most kind, most sum",
        "2",
        1,
        "no",
        "17575/46656 7691/23328 13699/46656",
        players="all",
        table=3,
    ),
    "copy": Row(
        "versus matches == 4",
        "4",
        3,
        "yes",
        "23867253547/156728328192 132861074645/156728328192",
        players=2,
        table=2,
    ),
    "pair-by-pair": Row(
        "versus ahead >= behind", "3", 1, "no", "4429/7776 3347/7776", players=2, table=2
    ),
    "one-more": Row(
        "versus sum == sum of rival + 1",
        "2",
        3,
        "yes",
        "295315/839808 544493/839808",
        players=2,
        table=2,
    ),
    "equals-cancel": Row(
        "most unique sum", "1", 1, "no", "25/108 25/108 25/108 25/108", players="all", table=4
    ),
    "runner-up": Row(
        "second most sum",
        "2",
        1,
        "no",
        "145235/559872 24155/93312 23167/93312 130705/559872",
        players="all",
        table=4,
    ),
    "seven-is-out": Row(
        "knockout relay sum == 7",
        "2",
        "unlimited",
        "no",
        "13955/61061 14730/61061 15630/61061 16746/61061",
        players="all",
        table=4,
    ),
    "past-ten-is-out": Row(
        "knockout relay total(sum) > 10",
        "1",
        "unlimited",
        "no",
        "1156638149939917/3656158440062976 1460879539629301/3656158440062976"
        " 519320375246879/1828079220031488",
        players="all",
        table=3,
    ),
    "pig-unlimited": Row(
        "score total(sum) unless has(1)",
        "1",
        "unlimited",
        "no",
        "5675645/15116544",
        mean="492303203/60466176",
    ),
    "drop-dead": Row(
        "finally score total(if(count(2, 5) == 0, sum, 0))",
        "5",
        "unlimited",
        "no, drop(2, 5)",
        "1",
        mean="837242/52117",
    ),
    "small-farkle": Row(
        "score 100 * count(1) + 50 * count(5) unless count(1, 5) of new == 0",
        "3",
        "unlimited",
        "lock, at least 1, only(1, 5)",
        "41/81",
        mean="2225/27",
    ),
    "armoury": Row(
        "count(sword) >= 4 and has(shield)",
        "4d{sword, 2 sword, sword+shield, shield, blank, blank}",
        2,
        "yes",
        "299029/559872",
    ),
}
