"""Sends two empty registries the same random calls, and reports where their answers differ.

    PYTHONPATH=tests .tools/venv/bin/python -m model.compare CADASTRE_URL OTHER_URL

It leaves out the calls that the model knows to differ by design, and erases what it has written.
"""

import argparse
import sys
from collections import defaultdict

from model.answers import essence, essence_of_answer
from model.calls import Call, qualify
from model.family import Schema
from model.generator import Generator
from model.registry import AnyOf, Registry
from support.rest import Rest

EVERY_SUBJECT = Call("list_subjects", query={"deleted": True})


def kind_of_difference(call, one, other):
    def code(answer):
        return answer.json.get("error_code") if answer.status >= 400 else answer.status

    if code(one) != code(other):
        return f"{call.name}: {code(one)} against {code(other)}"
    first, second = (essence_of_answer(call, answer) for answer in (one, other))
    if first == second:
        return None
    if not (isinstance(first, dict) and isinstance(second, dict)):
        return f"{call.name}: the body"
    members = sorted(name for name in first | second if first.get(name) != second.get(name))
    return f"{call.name}: {', '.join(members)}"


def erase_all(rest, generator):
    for scope in generator.scopes:
        Call("delete_mode", scope).send(rest)
    for scope in generator.scopes:
        Call("delete_config", scope).send(rest)
    for subject in sorted(generator.subjects, key=lambda name: name.endswith("part")):
        Call("delete_subject", subject).send(rest)
        Call("delete_subject", subject, query={"permanent": True}).send(rest)
    for context in generator.contexts[1:]:
        Call("delete_context", key=context).send(rest)


def spend_ids(rest, generator, highest):
    """Brings the id counters level, wherever the last round left them."""
    for context in generator.contexts:
        subject = qualify(context, "part")
        Call("put_mode", subject, members={"mode": "IMPORT"}).send(rest)
        marker = Schema("AVRO", f"Marker{highest}", {})
        Call("register", subject, schema=marker, members={"id": highest}).send(rest)
    erase_all(rest, generator)
    return Registry(dict.fromkeys(generator.contexts, highest))


def play_round(registries, seed, length):
    """Yields each difference. It ends where a write has had two outcomes."""
    generator = Generator(seed)
    model, _ = (spend_ids(rest, generator, seed * 5 * length) for rest in registries)
    try:
        for _ in range(length):
            call = generator.next_call(model)
            expected, successor = model.after(call)
            if successor.departed:
                continue
            model = successor
            one, other = (call.send(rest) for rest in registries)
            allowed = essence(call, expected) if isinstance(expected, AnyOf) else []
            if allowed and all(essence_of_answer(call, a) in allowed for a in (one, other)):
                continue
            if kind := kind_of_difference(call, one, other):
                yield kind, f"seed {seed}: {call}\n    {one.text}\n    {other.text}"
                if call.writes and 200 in (one.status, other.status):
                    return
    finally:
        for rest in registries:
            erase_all(rest, generator)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("urls", nargs=2, metavar="URL")
    parser.add_argument("--first-seed", type=int, default=1, help="above those of earlier runs")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--calls", type=int, default=500, help="in each round")
    options = parser.parse_args(arguments)
    registries = [Rest(url.rstrip("/")) for url in options.urls]
    for rest in registries:
        if EVERY_SUBJECT.send(rest).json != []:
            parser.error(f"{rest.url} is not empty, and this tool deletes subjects and settings")
    found = defaultdict(list)
    for seed in range(options.first_seed, options.first_seed + options.rounds):
        for kind, example in play_round(registries, seed, options.calls):
            found[kind].append(example)
    for kind, examples in sorted(found.items()):
        print(f"{kind} ({len(examples)} times)\n  {min(examples, key=len)}")
    print(f"{len(found)} kinds of difference")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
