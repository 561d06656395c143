"""Random struct definitions, random edits of them, and a model of what each value must become.

It shares nothing with the serializer: it knows types and values, never offsets or bytes.
"""

import copy
import struct
from dataclasses import dataclass

INTEGERS = {"int8_t": (8, True), "uint8_t": (8, False), "short": (16, True), "uint16_t": (16, False),
            "int": (32, True), "unsigned": (32, False), "long long": (64, True), "uint64_t": (64, False)}


@dataclass
class Number:
    name: str
    bits: int = 0  # Of a bitfield.

    def range(self):
        width, signed = INTEGERS[self.name]
        width = self.bits or width
        return (-(1 << width - 1), (1 << width - 1) - 1) if signed else (0, (1 << width) - 1)


@dataclass
class Enum:
    names: list  # Their values count from zero.


@dataclass
class Text:
    size: int


@dataclass
class Array:
    element: object
    count: int


@dataclass
class Struct:
    fields: dict
    packed: bool = False
    hidden: int = 0  # How many of its first fields lie in an anonymous struct.


@dataclass
class Tagged:
    """A struct of an enum and a union, whose enumerators end in the members' names."""
    members: dict


class Generator:
    def __init__(self, random):
        self.random = random
        self.serial = 0

    def name(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def number(self, may_be_bitfield):
        name = self.random.choice([*INTEGERS, "float", "double", "bool"])
        is_bitfield = may_be_bitfield and name in INTEGERS and self.random.random() < 0.4
        return Number(name, self.random.randint(1, INTEGERS[name][0]) if is_bitfield else 0)

    def struct(self, depth, count):
        return Struct({self.name("f"): self.type(depth - 1, True) for _ in range(count)}, self.random.random() < 0.3,
                      self.random.randint(0, 2))

    def type(self, depth, may_be_bitfield=False):
        kind = self.random.choice("nnnnet" + "aassu" * (depth > 0))
        if kind == "e":
            return Enum([self.name("E") for _ in range(self.random.randint(4, 6))])
        if kind == "t":
            return Text(self.random.randint(1, 9))
        if kind == "a":
            return Array(self.type(depth - 1), self.random.randint(1, 3))
        if kind == "s":
            return self.struct(depth, self.random.randint(1, 5))
        if kind == "u":
            return Tagged({self.name("m"): self.type(depth - 1) for _ in range(self.random.randint(1, 3))})
        return self.number(may_be_bitfield)

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def edit_fields(self, fields, depth):
        kept = {name: self.edit(kind, depth - 1, True) for name, kind in fields.items() if self.random.random() < 0.85}
        # One gone and one new could be taken for a renaming, which has tests of its own.
        added = self.random.choice([0, 2]) if len(kept) == len(fields) - 1 else self.random.randint(0, 2)
        kept |= {self.name("f"): self.type(depth - 1, True) for _ in range(added if kept else 2)}
        return dict(self.shuffled(kept.items())) if self.random.random() < 0.5 else kept

    def edit(self, kind, depth, may_be_bitfield=False):
        roll = self.random.random()
        if roll < 0.2:
            return copy.deepcopy(kind)
        if isinstance(kind, Number):
            return Array(self.number(False), 2) if roll < 0.3 else self.number(may_be_bitfield)
        if isinstance(kind, Enum):
            return Enum(self.shuffled(kind.names + [self.name("E")]))
        if isinstance(kind, Text):
            return Text(self.random.randint(1, 9))
        if isinstance(kind, Array):
            if roll < 0.35 and isinstance(kind.element, (Number, Struct)):
                element = self.edit(kind.element, depth - 1)
                return element.element if isinstance(element, Array) else element
            return Array(self.edit(kind.element, depth - 1), self.random.randint(1, 4))
        if isinstance(kind, Tagged):
            return Tagged({name: self.edit(member, depth - 1) for name, member in self.shuffled(kind.members.items())})
        return Struct(self.edit_fields(kind.fields, depth), self.random.random() < 0.3, self.random.randint(0, 2))

    def value(self, kind):
        if isinstance(kind, Enum):
            return self.random.choice(kind.names)
        if isinstance(kind, Text):
            return "".join(self.random.choices("abcdef", k=self.random.randrange(kind.size)))
        if isinstance(kind, Array):
            return [self.value(kind.element) for _ in range(kind.count)]
        if isinstance(kind, Struct):
            return {name: self.value(field) for name, field in kind.fields.items()}
        if isinstance(kind, Tagged):
            name = self.random.choice(list(kind.members))
            return name, self.value(kind.members[name])
        if kind.name == "bool":
            return self.random.randint(0, 1)
        if kind.name not in INTEGERS:
            return self.random.randint(-4000, 4000) / 8 * self.random.choice([1, 1, 2.0**40, 2.0**70])
        low, high = kind.range()
        return self.random.choice([low, high, self.random.randint(low, high), self.random.randint(max(low, -9), min(high, 9))])


def zero(kind):
    if isinstance(kind, Array):
        return [zero(kind.element)] * kind.count
    if isinstance(kind, Struct):
        return {name: zero(field) for name, field in kind.fields.items()}
    if isinstance(kind, Tagged):
        name, member = next(iter(kind.members.items()))
        return name, zero(member)
    return kind.names[0] if isinstance(kind, Enum) else "" if isinstance(kind, Text) else 0


def migrated(value, old, new):
    if isinstance(old, Array) and not isinstance(new, Array):
        return migrated(value[0], old.element, new)
    if isinstance(new, Array):
        values, element = (value, old.element) if isinstance(old, Array) else ([value], old)
        return ([migrated(each, element, new.element) for each in values] + zero(new))[:new.count]
    if isinstance(new, Struct):
        return {name: migrated(value[name], old.fields[name], field) if name in old.fields else zero(field)
                for name, field in new.fields.items()}
    if isinstance(new, Tagged):
        return value[0], migrated(value[1], old.members[value[0]], new.members[value[0]])
    if isinstance(new, (Text, Enum)):
        return value[:new.size - 1] if isinstance(new, Text) else value
    if new.name in INTEGERS:
        low, high = new.range()
        return max(low, min(high, int(value)))
    if new.name == "bool":
        return int(value != 0)
    return struct.unpack("f", struct.pack("f", value))[0] if new.name == "float" else float(value)


def declaration(kind, name):
    if isinstance(kind, Array):
        return declaration(kind.element, f"{name}[{kind.count}]")
    if isinstance(kind, Text):
        return f"char {name}[{kind.size}];"
    if isinstance(kind, Enum):
        return f"enum {{ {', '.join(kind.names)} }} {name};"
    if isinstance(kind, Number):
        return f"{kind.name} {name}{f' : {kind.bits}' if kind.bits else ''};"
    if isinstance(kind, Tagged):
        tags = ", ".join(f"IS_{member.upper()}" for member in kind.members)
        members = " ".join(declaration(member, each) for each, member in kind.members.items())
        return f"struct {{ enum {{ {tags} }} tag; union {{ {members} }}; }} {name};"
    fields = [declaration(field, each) for each, field in kind.fields.items()]
    if kind.hidden:
        fields[:kind.hidden] = ["struct {", *fields[:kind.hidden], "};"]
    return f"struct {'__attribute__((packed))' * kind.packed} {{\n" + "\n".join(fields) + f"\n}} {name};"


def leaves(kind, value, path):
    """Yields a C expression, a C constant and whether it is text, for each value."""
    if isinstance(kind, Array):
        for index, each in enumerate(value):
            yield from leaves(kind.element, each, f"{path}[{index}]")
    elif isinstance(kind, Struct):
        for name, field in kind.fields.items():
            yield from leaves(field, value[name], f"{path}.{name}")
    elif isinstance(kind, Tagged):
        yield f"{path}.tag", f"IS_{value[0].upper()}", False
        yield from leaves(kind.members[value[0]], value[1], f"{path}.{value[0]}")
    elif isinstance(kind, (Text, Enum)):
        yield path, f'"{value}"' if isinstance(kind, Text) else value, isinstance(kind, Text)
    else:
        yield path, value.hex() if isinstance(value, float) else f"{value}ULL" if value >= 0 else f"(-{-value - 1}LL - 1)", False


def sources(random):
    """The old and the new source of a game, and how many values the new one checks."""
    generator = Generator(random)
    old = generator.struct(4, 24)
    new = Struct(generator.edit_fields(old.fields, 4))
    value = generator.value(old)
    sets = [f"strcpy({path}, {constant});" if is_text else f"{path} = {constant};"
            for path, constant, is_text in leaves(old, value, "(*g)")]
    checks = [f"SAME({path}, {constant});" if is_text else f"EXPECT({path} == {constant});"
              for path, constant, is_text in leaves(new, migrated(value, old, new), "(*g)")]
    return (f"typedef {declaration(old, 'game')}\nstatic void init(game *g) {{\n" + "\n".join(sets) + "}",
            f"typedef {declaration(new, 'game')}\nstatic void check(game *g) {{\n" + "\n".join(checks) + "}", len(checks))
