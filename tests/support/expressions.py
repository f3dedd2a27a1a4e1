"""Random expressions in the grammars of Avrae's `d20` and of rpg-dice-roller."""

SIDES = [2, 4, 6, 6, 8, 10, 12, 20, 100]


def _joined(rng, operand, operators):
    text = operand()
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
        gap = rng.choice(["", " "])
        text += gap + rng.choice(operators) + gap + operand()
    return text


def avrae(rng, depth=0):
    def selector(sides):
        how = rng.choice(["", "", "h", "l", "<", ">"])
        return f"{how}{rng.randint(0, 3) if how.isalpha() else rng.randint(1, sides)}"

    def dice():
        sides = rng.choice(SIDES)
        text = f"{rng.choice(['', 0, 1, 2, 3, 4, 6])}d{sides}"
        for name in rng.choices(["k", "p", "rr", "ro", "ra", "e", "mi", "ma"], k=rng.randint(0, 3)):
            text += name + (str(rng.randint(1, sides)) if name[0] == "m" else selector(sides))
        return text

    def bracket():
        members = [avrae(rng, depth + 1) for _ in range(rng.choice([0, 1, 1, 1, 2, 3]))]
        comma = "," if members and rng.random() < 0.15 else ""
        steps = "".join(rng.choice("kp") + selector(8) for _ in range(rng.choice([0, 0, 1, 2])))
        return f"({', '.join(members)}{comma}){steps}"

    def operand():
        number = rng.choice([str(rng.randint(0, 12)), "2", "0.5", "1.25"])
        made = rng.choice([dice, dice, dice, lambda: number, bracket if depth < 2 else dice])()
        return rng.choice([""] * 8 + ["-", "+", "--"]) + made + rng.choice([""] * 9 + [" [fire]"])

    operators = [*"++++---**/%", "//", rng.choice(["==", "!=", "<", ">", "<=", ">="])]
    return _joined(rng, operand, operators)


def roller(rng, depth=0):
    """With < and > as rpg-dice-roller reads them, which is strictly."""

    def point(sides):
        return rng.choice(["=", "=", "<", ">", "<=", ">=", "<>"]) + str(rng.randint(1, sides))

    def maybe(sides):
        return rng.choice(["", point(sides)])

    def choice():
        return rng.choice(["k", "kh", "kl", "d", "dh", "dl"]) + str(rng.randint(1, 3))

    def dice():
        sides = rng.choice(SIDES)
        kinds = [
            rng.choice(["!", "!", "!!", "!p", "!!p"]) + maybe(sides),
            rng.choice(["r", "ro"]) + maybe(sides),
            rng.choice(["u", "uo"]),
            choice(),
            choice(),
            f"min{rng.randint(1, sides)}",
            f"max{rng.randint(1, sides)}",
            rng.choice(["cs", "cf"]) + point(sides),
            rng.choice(["s", "sa", "sd"]),
        ]
        steps = "".join(rng.sample(kinds, rng.choice([0, 1, 1, 1, 2, 2, 3])))
        if rng.random() < 0.2:
            steps = point(sides) + rng.choice(["", "f" + point(sides)]) + steps
        size = rng.choice([sides] * 12 + ["%", "F", "F.1", "F.2", f"({sides}*2)"])
        return f"{rng.choice(['', 1, 2, 3, 4, 6, '(1+2)'])}d{size}{steps}"

    def inner():
        return roller(rng, depth + 1)

    def group():
        members = ", ".join(inner() for _ in range(rng.randint(1, 3)))
        return f"{{{members}}}" + rng.choice(["", choice(), point(12), "s"])

    def function():
        name = rng.choice(["floor", "ceil", "round", "abs", "sign", "sqrt", "min", "max"])
        return f"{name}({inner()}, {inner()})" if name[0] == "m" else f"{name}({inner()})"

    def operand():
        number = rng.choice([str(rng.randint(1, 12)), "-2", "1.5"])
        nested = [group, function, lambda: f"({inner()})"] if depth < 1 else []
        return rng.choice([dice] * 6 + [lambda: number] * 2 + nested)()

    comment = "" if depth else rng.choice([""] * 8 + [" # fire", " // fire", " [fire]"])
    return _joined(rng, operand, [*"+++++---**/%"]) + comment
