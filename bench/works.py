"""Each kind of request that is measured, with the answers that are right."""

from dataclasses import dataclass
from typing import Literal

from registry import Call, check_compatibility, lookup, read_by_id, read_latest, register
from schemas import Shape
from stock import Stock

# In a path or a body, each stands for what differs in every request: digits, or white space.
NUMBER = "NNNNNNNNNNNN"
BLANKS = "WHITE_SPACE"
ID = '"id"%s*:%s*(%d+)'


@dataclass(frozen=True)
class Work:
    # Sent in turn, over and over, each with what is expected of its answer.
    calls: list[tuple[Call, str]]
    # A Lua pattern.
    pattern: str
    # What is expected: the pattern's first match, its number of matches, or a match not seen yet.
    check: Literal["first", "count", "new"] = "first"
    # Of the schemas that it registers.
    shape: Shape | None = None

    @property
    def repeats(self) -> bool:
        """Whether it sends the same bytes each time round."""
        body = (self.calls[0][0].body or b"").decode()
        return NUMBER not in body and BLANKS not in body


def by_id(stock: Stock) -> Work:
    calls = [(read_by_id(schema_id), name) for name, schema_id in stock.ids.items()]
    return Work(calls, f"{stock.prefix}_%d+_")


def latest(stock: Stock) -> Work:
    return Work([(read_latest(name), str(schema_id)) for name, schema_id in stock.ids.items()], ID)


def lookups(stock: Stock, blanks: str = "") -> Work:
    ids, body = stock.ids, stock.shape.body
    return Work([(lookup(name, body(name, blanks=blanks)), str(ids[name])) for name in ids], ID)


def unseen_lookups(stock: Stock) -> Work:
    return lookups(stock, BLANKS)


def known_registrations(stock: Stock) -> Work:
    ids, body = stock.ids, stock.shape.body
    return Work([(register(name, body(name)), str(ids[name])) for name in ids], ID)


def checks(stock: Stock) -> Work:
    """Every fourth change is incompatible, the second among them."""
    calls = []
    for number, name in enumerate(stock.ids):
        broken = number % 4 == 1
        body = stock.shape.body(name, added_field=f"added_{NUMBER}", broken=broken)
        calls.append((check_compatibility(name, body), "false" if broken else "true"))
    return Work(calls, '"is_compatible"%s*:%s*(%a+)')


def listing(stock: Stock) -> Work:
    return Work([(Call("/subjects"), str(len(stock.ids)))], f'"{stock.prefix}_%d+_"', "count")


def new_registrations(prefix: str, shape: Shape) -> Work:
    name = f"{prefix}_new_{NUMBER}"
    return Work([(register(name, shape.body(name)), name)], ID, "new", shape)
