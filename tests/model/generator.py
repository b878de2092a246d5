"""Random calls over a few names, aimed by the model's state so that most of them hit."""

import random
from dataclasses import replace

from model.calls import Call, qualify, split
from model.family import FIELD_NUMBERS, FORMATS, KINDS, Schema
from model.registry import GLOBAL

NAMES = ("order", "order/eu", "part")
LEVELS = ["NONE"] * 4 + [
    direction + reach
    for direction in ("BACKWARD", "FORWARD", "FULL")
    for reach in ("", "_TRANSITIVE")
]
TEAMS = ({"team": "post"}, {"team": "rail"})


class Generator:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.contexts = (".", ".eu", ".us")
        self.format = FORMATS[seed % len(FORMATS)]  # of every Part, and of most other schemas
        self.subjects = [qualify(context, name) for context in self.contexts for name in NAMES]
        self.scopes = [GLOBAL, *(qualify(context, "") for context in self.contexts), *self.subjects]
        self.sent = []  # schemas, to be sent again
        self.model = None

    def next_call(self, model):
        self.model = model
        weights = {
            self.register: 28,
            self.lookup: 8,
            self.check: 6,
            self.delete: 14,
            self.config: 8,
            self.mode: 7,
            self.read_subject: 11,
            self.read_id: 11,
            self.listing: 7,
        }
        call = self.chance.choices(list(weights), weights.values())[0]()
        return replace(call, prefixed=call.subject.startswith(":.") and self.odds(0.2))

    def odds(self, probability):
        return self.chance.random() < probability

    def pick(self, *choices):
        return self.chance.choice(choices)

    def flags(self, *names, each=0.3):
        return {name: True for name in names if self.odds(each)}

    def page(self):
        return {name: self.pick(1, 2) for name in ("offset", "limit") if self.odds(0.1)}

    def subject(self):
        return qualify(self.pick(".", *self.contexts), self.pick(*NAMES))

    def stored(self, name=None):
        """Mostly a version that exists, else None."""
        versions = [v for v in self.model.versions if name in (None, split(v.subject)[1])]
        return self.pick(*versions) if versions and self.odds(0.85) else None

    def place(self):
        """A subject and a version."""
        stored = self.stored()
        subject, number = (stored.subject, stored.number) if stored else (self.subject(), 2)
        return subject, "latest" if self.odds(0.2) else number

    def schema(self, subject):
        context, name = split(subject)
        name = "Part" if name == "part" else "Order"
        known = [schema for schema in self.sent[-30:] if schema.name == name]
        here = [v.schema for v in self.model.versions if v.subject == subject]
        if known and self.odds(0.5):
            return self.pick(*known, *here)
        fields = self.pick(*here).fields if here and self.odds(0.7) else {}
        fields = fields | {self.pick(*FIELD_NUMBERS): self.pick(*KINDS)}
        if len(fields) > 1 and self.odds(0.3):
            del fields[self.pick(*fields)]
        schema = Schema(self.format, name, dict(sorted(fields.items())), shuffled=self.odds(0.2))
        if self.odds(0.15):
            schema = replace(schema, properties=self.pick(*TEAMS))
        if name == "Order" and self.odds(0.4):
            schema = replace(schema, part=self.part(context))
        elif name == "Order" and self.odds(0.15):
            schema = replace(schema, format=self.pick(*FORMATS))
        self.sent.append(schema)
        return schema

    def part(self, context):
        target = self.stored("part")
        if not target:
            return "part", self.pick(1, -1)
        return "part" if target.context == context else target.subject, target.number

    def with_schema(self, name, subject, key="", flags=(), **members):
        schema = self.schema(subject)
        if self.odds(0.2):
            members["schema"] = f"\n {schema.text}  "
        elif self.odds(0.03):
            members["schema"] = "{ broken"
        query = self.flags("normalize", each=0.15) | self.flags(*flags)
        return Call(name, subject, key, query, schema, members)

    def register(self):
        subject = self.subject()
        importing = self.model.mode_of(subject) == "IMPORT"
        members = {}
        if self.odds(0.9 if importing else 0.03):
            members["id"] = self.any_id(split(subject)[0], ahead=4)
        if self.odds(0.5 if importing else 0.08):
            members["version"] = self.pick(-1, self.model.next_number(subject), self.pick(1, 2, 5))
        return self.with_schema("register", subject, **members)

    def any_id(self, context, ahead):
        highest = self.model.highest_ids.get(context, 0)
        return self.chance.randint(max(1, highest - 4), highest + ahead)

    def lookup(self):
        return self.with_schema("lookup", self.subject(), flags=["deleted"])

    def check(self):
        subject, version = self.place()
        return self.with_schema("check", subject, self.pick(version, ""))

    def delete(self):
        subject, version = self.place()
        stored = self.model.find(subject, version, deleted=True)
        query = self.flags("permanent", each=0.8 if stored and stored.deleted else 0.15)
        if self.odds(0.06):
            return Call("delete_context", key=self.pick(*self.contexts[1:]))
        if self.odds(0.4):
            return Call("delete_subject", subject, query=query)
        return Call("delete_version", subject, version, query)

    def scope(self, records=None):
        """Mostly one that has a record, if some are given."""
        return self.pick(*records) if records and self.odds(0.8) else self.pick(*self.scopes)

    def config(self):
        if self.odds(0.3):
            return Call("get_config", self.scope(), query=self.flags("defaultToGlobal"))
        if self.odds(0.4):
            return Call("delete_config", self.scope(self.model.configs))
        scope = self.scope()
        changes = [{"compatibility": self.pick(*LEVELS)}] * 6 + [
            {"normalize": self.pick(True, False, None)},
            {"compatibilityGroup": "team"},
            {"defaultMetadata": {"properties": self.pick(*TEAMS)}},
        ]
        if split(scope)[1] == "order/eu":
            changes += [{"alias": "order"}] * 2
        return Call("put_config", scope, members=self.pick(*changes))

    def mode(self):
        if self.odds(0.2):
            return Call("get_mode", self.scope(), query=self.flags("defaultToGlobal"))
        if self.odds(0.55):
            scope = self.scope(self.model.modes)
            whole_context = scope != GLOBAL and not split(scope)[1]
            query = self.flags("recursive") if whole_context else {}
            return Call("delete_mode", scope, query=query)
        members = {"mode": self.pick("READWRITE", "READONLY", "IMPORT", "IMPORT")}
        return Call("put_mode", self.scope(), query=self.flags("force", each=0.7), members=members)

    def read_subject(self):
        subject, version = self.place()
        if self.odds(0.2):
            subject = split(subject)[1]
        query = self.flags("deleted")
        deletions = self.flags("deletedOnly", "deletedAsNegative")
        pair = {"key": "team", "value": self.pick(*TEAMS)["team"]}
        return self.pick(
            Call("get_version", subject, version, query),
            Call("get_version", subject, "latest", query),
            Call("get_referrers", qualify(split(subject)[0], "part"), version, query),
            Call("get_by_metadata", subject, query=query | pair),
            Call("list_versions", subject, query=query | deletions | self.page()),
        )

    def read_id(self):
        stored = self.stored()
        subject = stored.subject if stored and self.odds(0.7) else self.subject()
        context, name = split(subject)
        if self.odds(0.2):
            schema = stored.schema if stored else Schema(self.format, "Part", {"a": "int"})
            return Call(self.pick("get_by_guid", "get_ids_of_guid"), key=schema.guid)
        key = stored.id if stored else self.any_id(context, ahead=1)
        where = self.pick(subject, name, qualify(context, ""))
        query = {"subject": where} if where else {}
        if self.odds(0.5):
            return Call("get_by_id", key=key, query=query | self.flags("fetchMaxId"))
        route = self.pick("get_subjects_of_id", "get_versions_of_id")
        return Call(route, key=key, query=query | self.flags("deleted"))

    def listing(self):
        query = self.flags("deleted") | self.page()
        if self.odds(0.6):
            where = self.pick(":*:", *(qualify(context, "") for context in self.contexts))
            query["subjectPrefix"] = where + self.pick("", "", "order", "p")
        return self.pick(
            Call("list_subjects", query=query | self.flags("deletedOnly", each=0.2)),
            Call("list_schemas", query=query | self.flags("latestOnly")),
            Call("list_schemas", query=query),
            Call("list_contexts", query=self.page()),
        )
