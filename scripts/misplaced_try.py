"""Reports each TRY after the first item of a braced list, in the C++ files named.

When such a TRY returns, neither g++ nor clang destroys the members before it, so they leak.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# Literals and comments are matched only to be passed over.
TOKEN = re.compile(
    r"""R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'])'|//[^\n]*|\bTRY\b|[{}(),;]""", re.S
)


@dataclass
class Braces:
    open_parentheses: int = 0
    past_first_item: bool = False
    has_statements: bool = False
    late_tries: list[int] = field(default_factory=list)


def misplaced_offsets(source: str) -> Iterator[int]:
    stack = [Braces()]
    for token in TOKEN.finditer(source):
        braces = stack[-1]
        match token[0]:
            case "{":
                stack.append(Braces())
            case "}":
                stack.pop()
                if braces.has_statements:
                    stack[-1].has_statements = True
                else:
                    yield from braces.late_tries
            case "(" | ")":
                braces.open_parentheses += 1 if token[0] == "(" else -1
            case ",":
                braces.past_first_item |= braces.open_parentheses == 0
            case ";":
                braces.has_statements = True
            case "TRY":
                # A list that starts here may itself be a later item of another.
                for outer in stack:
                    if outer.past_first_item:
                        outer.late_tries.append(token.start())


def main() -> int:
    status = 0
    for name in sys.argv[1:]:
        source = Path(name).read_text()
        for offset in misplaced_offsets(source):
            line = source.count("\n", 0, offset) + 1
            print(f"{name}:{line}: this TRY would leak the items before it; give it a variable")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
