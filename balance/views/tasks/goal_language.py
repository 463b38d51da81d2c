"""The goal language on one screen."""

THROW = (1, 3, 3, 4, 6)

# Each with what it gives on THROW.
VALUES = (
    ("sum", 17, "all dice added"),
    ("product", 216, "all multiplied"),
    ("min", 1, "the lowest die"),
    ("max", 6, "the highest die"),
    ("lowest(2)", 4, "two lowest added"),
    ("highest(2)", 10, "two highest added"),
    ("die(4)", 4, "the fourth lowest"),
    ("distinct", 4, "different faces"),
    ("kind", 2, "most dice alike"),
    ("pairs", 1, "separate pairs"),
    ("straight", 2, "longest run"),
    ("sets(7, 2)", 2, "2-dice sets of 7"),
    ("count(3)", 2, "dice showing 3"),
    ("count(1, 6)", 2, "showing 1 or 6"),
    ("count(1..3)", 3, "showing 1 to 3"),
    ("count(even)", 2, "also odd, or a name"),
)
# All true of THROW.
CONDITIONS = (
    ("sum >= 9", "also == != < <= >, and + - * // % abs()"),
    ("sum in (7, 17) and max in 5..6", "a list, a range; join with and, or, not"),
    ("has(3, 3, 6)", "each face on a die of its own"),
    ("groups(2, 1)", "one face at least twice, another at least once"),
    ("can_sum(8) and can_sum(7, 2)", "some dice make 8, and two dice make 7"),
)
# These and the goals can be both won and lost with 2 dice and 3 rolls.
HISTORY = (
    ("sum > prev(sum)", "the throw before; first(sum) is the first"),
    ("total(sum) >= 25", "all throws so far, added up"),
    ("total(has(6)) >= 2", "how many throws met a condition"),
    ("seen >= 5 and roll <= 3", "different faces so far; this roll's number"),
)
GOALS = (
    ("kind >= 2", "won by the first throw that meets it"),
    ("has(1) then has(2)", "one, and in a later throw the other"),
    ("every not has(1)", "make all rolls; none may break it"),
    ("finally total(sum) <= 18", "make all rolls; judged on the last"),
    ("sum >= 10 unless has(4)", "a 4 loses at once, whatever else shows"),
    ("call x in 1..6: count(x) >= 2", "pick x before the first roll"),
    ("call each x in 1..6: has(x)", "pick x before each roll"),
)
TABLE_GOALS = (
    ("most sum if kind >= 2", 'contest: best score wins; "if" is optional'),
    ("finally least total(sum)", "contest in which nobody may stop early"),
    ("relay total(sum) > 21", "one throw each in turn, on a shared total"),
)


def crib() -> str:
    throw = " ".join(map(str, THROW))
    cells = [f"  {value:<12}{gives:>4}  {meaning:<19}" for value, gives, meaning in VALUES]
    lines = [f"Values, for the throw {throw}"]
    lines += [(left + right).rstrip() for left, right in zip(cells[::2], cells[1::2], strict=True)]
    for title, rows in (
        ("Conditions, all true of that throw", CONDITIONS),
        ("Looking back", HISTORY),
        ("Goals (with several players, a race)", GOALS),
        ("Other goals for several players", TABLE_GOALS),
    ):
        lines += ["", title, *(f"  {example:<32}{meaning}" for example, meaning in rows)]
    lines += [
        "",
        "Dice: 5, 5d6, 2d6+1d8, 3d{1,1,2,4}, 4d{sword,skull,coin}   Keep: no, yes, lock",
        "Rolls: a number, unlimited                                 Players: 1, 2, all",
        'Try one: balance try "kind >= 4" --dice 5 --rolls 3 --keep yes',
    ]
    return "\n".join(lines) + "\n"
