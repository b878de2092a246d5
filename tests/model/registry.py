"""The model: what a registry answers, worked out from plain lists, with no index and no cache.

It follows Confluent's API. A line that calls `depart` follows docs/differences.md instead.
"""

import copy
from dataclasses import dataclass, replace

from model.calls import qualify, split
from model.family import Schema, reads

GLOBAL = ":.__GLOBAL:"
STAMP = "confluent:version"


class Refusal(Exception):
    """Its argument is the `error_code`."""


class AnyOf(list):
    """The answers that are all right."""

    def __eq__(self, other):
        return other in self


def require(condition, code):
    if not condition:
        raise Refusal(code)


def last(items):
    return items[-1] if items else None


def page(items, call):
    return items[call.query.get("offset", 0) :][: call.query.get("limit")]


def has_prefix(subject, prefix):
    (context, name), (wanted, start) = split(subject), split(prefix)
    if prefix.startswith(":*:"):
        return name.startswith(prefix[3:])
    return context == wanted and name.startswith(start)


def with_properties(schema, properties):
    return replace(schema, properties=properties or None)


def unstamped(schema):
    return with_properties(schema, {k: v for k, v in properties_of(schema).items() if k != STAMP})


def properties_of(schema):
    return schema.properties or {}


@dataclass(frozen=True)
class Version:
    subject: str
    number: int
    id: int
    schema: Schema
    deleted: bool = False

    @property
    def context(self):
        return split(self.subject)[0]

    @property
    def json(self):
        place = {"subject": self.subject, "version": self.number, "id": self.id}
        return place | {"guid": self.schema.guid, "deleted": self.deleted} | self.schema.json

    def shown(self, without):
        return {name: value for name, value in self.json.items() if name not in without}

    def matches(self, schema):
        wanted, held = (properties_of(side).get(STAMP) for side in (schema, self.schema))
        stamp_fits = wanted in (None, held or str(self.number))
        return stamp_fits and unstamped(self.schema).is_equivalent(unstamped(schema))


class Registry:
    def __init__(self, highest_ids=None):
        self.versions = []  # by subject, then number
        self.contexts = set()  # other than the default
        self.highest_ids = highest_ids or {}  # by context
        self.configs = {}  # by scope
        self.modes = {}
        self.departed = False  # whether Confluent would have taken the last call otherwise

    def after(self, call):
        """Returns the body that the call gets, and the registry that it leaves."""
        successor = copy.copy(self)
        for name, value in vars(self).items():
            setattr(successor, name, copy.copy(value))
        successor.departed = False
        try:
            return getattr(successor, call.name)(self.redirected(call)), successor
        except Refusal as refusal:
            unchanged = copy.copy(self)
            unchanged.departed = successor.departed
            return {"error_code": refusal.args[0]}, unchanged

    def differs_from(self, other):
        return vars(self) | {"departed": None} != vars(other) | {"departed": None}

    def depart(self, condition=True):
        self.departed |= bool(condition)

    def redirected(self, call):
        def target(subject):
            alias = self.configs.get(subject, {}).get("alias")
            return qualify(split(subject)[0], alias) if alias else subject

        if "subject" in call.query:
            return replace(call, query=call.query | {"subject": target(call.query["subject"])})
        if call.name.endswith(("config", "mode")):
            return call
        return replace(call, subject=target(call.subject))

    # Finding versions

    def history(self, subject, deleted=False):
        return [v for v in self.versions if v.subject == subject and (deleted or not v.deleted)]

    def find(self, subject, number, deleted=False):
        if number in ("latest", -1):
            return last(self.history(subject))
        return last([v for v in self.history(subject, deleted) if v.number == number])

    def next_number(self, subject):
        return max((v.number for v in self.history(subject, deleted=True)), default=0) + 1

    def holders(self, context, schema_id):
        return [v for v in self.versions if (v.context, v.id) == (context, schema_id)]

    def id_of(self, context, schema):
        ids = {v.id for v in self.versions if (v.context, v.schema) == (context, schema)}
        self.depart(len(ids) > 1)
        return max(ids, default=None)

    def fallbacks(self, subject):
        others = sorted(self.contexts) if split(subject)[0] == "." else []
        return [subject, *(qualify(context, subject) for context in others)]

    def part_of(self, subject, schema, deleted=True):
        if not schema.part:
            return None
        name, number = schema.part
        target = name if name.startswith(":.") else qualify(split(subject)[0], name)
        return self.find(target, number, deleted)

    def referrers(self, target, deleted):
        candidates = (v for v in self.versions if deleted or not v.deleted)
        return [v for v in candidates if self.part_of(v.subject, v.schema) == target]

    # Schemas in requests

    def parse(self, call, subject, strict=False):
        schema, importing = call.schema, self.mode_of(subject) == "IMPORT"
        require(call.body["schema"].strip() == schema.text.strip(), 42201)
        if schema.part:
            part = self.part_of(subject, schema, deleted=importing or not strict)
            require(part, 42201)
            schema = replace(schema, part=(schema.part[0], part.number))
        by_config = self.config_of(subject).get("normalize") and schema.shuffled
        self.depart(by_config and importing)
        normalize = call.query.get("normalize") or (by_config and not importing)
        return schema.normalized() if normalize else schema

    def match(self, subject, schema, deleted=False):
        history = self.history(subject, deleted)
        same = [v for v in history if v.schema == schema]
        return last(same) or last([v for v in history if v.matches(schema)])

    def filled_in(self, subject, schema):
        previous = self.find(subject, "latest")
        own = schema.properties or (properties_of(previous.schema) if previous else {})
        defaults = self.config_of(subject).get("defaultMetadata", {}).get("properties", {})
        return with_properties(schema, defaults | own)

    def is_compatible(self, subject, schema, candidates):
        config = self.config_of(subject)
        level = config.get("compatibility", "BACKWARD")
        if group := config.get("compatibilityGroup"):
            value = properties_of(schema).get(group)
            candidates = [v for v in candidates if properties_of(v.schema).get(group) == value]

        def whole(schema):
            return [schema, *([self.part_of(subject, schema).schema] if schema.part else [])]

        def fits(old):
            backward = level.startswith("FORWARD") or reads(whole(schema), whole(old))
            return backward and (level.startswith("BACKWARD") or reads(whole(old), whole(schema)))

        judged = candidates if level.endswith("TRANSITIVE") else candidates[-1:]
        return level == "NONE" or all(fits(v.schema) for v in judged)

    def register(self, call):
        shortcut = "defaultMetadata" not in self.config_of(call.subject)
        known = shortcut and self.existing(call, self.parse(call, call.subject))
        return (known or self.new_version(call)).shown(without=["subject"])

    def existing(self, call, schema):
        schema_id, number = map(call.members.get, ("id", "version"))
        if number:
            hit = self.find(call.subject, number)
        elif schema_id:
            hit = last([v for v in self.history(call.subject) if v.id == schema_id])
        else:
            hit = self.match(call.subject, schema)
        if not hit or schema_id not in (None, hit.id):
            return None
        if number and number > 0:
            return hit if schema_id and hit.schema == schema else None
        return hit if hit.matches(schema) else None

    def new_version(self, call):
        subject, schema_id, number = call.subject, *map(call.members.get, ("id", "version"))
        context, mode, following = (
            split(subject)[0],
            self.mode_of(subject),
            self.next_number(subject),
        )
        importing = schema_id is not None
        require(mode == ("IMPORT" if importing else "READWRITE"), 42205)
        schema = self.parse(call, subject, strict=not importing)
        claims_next = properties_of(call.schema).get(STAMP) == str(following)
        if importing and not claims_next and (known := self.existing(call, schema)):
            return known
        if not importing:
            schema = self.filled_in(subject, schema)
            stamped = STAMP in properties_of(schema)
            if not claims_next and (known := self.existing(call, unstamped(schema))):
                self.depart(stamped or number)
                return known
            if number or stamped:
                schema = with_properties(schema, properties_of(schema) | {STAMP: str(following)})
        schema_id = schema_id or self.id_of(context, schema)
        require(importing or self.is_compatible(subject, schema, self.history(subject)), 40901)
        number = following if number in (None, -1) else number
        self.depart(number != following and not importing and context not in self.contexts)
        require(importing or number == following, 42201)
        require(all(v.schema == schema for v in self.holders(context, schema_id)), 42205)
        schema_id = schema_id or self.highest_ids.get(context, 0) + 1
        return self.store(Version(subject, number, schema_id, schema))

    def store(self, new):
        if old := self.find(new.subject, new.number, deleted=True):
            self.depart(old.id != new.id)
            require(old.id == new.id, 42205)
            self.versions.remove(old)
        for old in self.history(new.subject, deleted=True):
            replaced = old.deleted and old.id == new.id and old.number < new.number
            if replaced and not self.referrers(old, deleted=True):
                self.versions.remove(old)
        self.versions = sorted([*self.versions, new], key=lambda v: (v.subject, v.number))
        self.contexts |= {new.context} - {"."}
        self.highest_ids[new.context] = max(self.highest_ids.get(new.context, 0), new.id)
        return new

    def lookup(self, call):
        deleted = call.query.get("deleted")
        for subject in self.fallbacks(call.subject):
            if call.schema.part and not self.part_of(subject, call.schema):
                continue
            schema = self.parse(call, subject)
            hit = self.match(subject, schema, deleted)
            if not hit and self.history(subject):
                filled = self.filled_in(subject, schema)
                hit = self.match(
                    subject, filled if schema.properties else unstamped(filled), deleted
                )
                self.depart(hit and not hit.matches(filled))
            if hit:
                self.depart(call.schema.part and not self.part_of(call.subject, call.schema))
                return hit.json
        self.parse(call, call.subject)
        raise Refusal(40403 if self.history(call.subject, deleted) else 40401)

    def check(self, call):
        candidates = self.history(call.subject)
        if call.key:
            version = self.find(call.subject, call.key)
            require(version or call.key == "latest", 40402)
            candidates = [version] if version else []
        schema = self.parse(call, call.subject, strict=True)
        return {"is_compatible": self.is_compatible(call.subject, schema, candidates)}

    # Deleting

    def delete_version(self, call):
        permanent = call.query.get("permanent")
        require(self.history(call.subject, deleted=True), 40401)
        version = self.find(call.subject, call.key, deleted=True)
        require(version, 40402)
        require(permanent or not version.deleted, 40406)
        return self.delete([version], permanent, still_live=40407)[0]

    def delete_subject(self, call):
        permanent = call.query.get("permanent")
        require(self.history(call.subject, deleted=True), 40401)
        doomed = self.history(call.subject, deleted=permanent)
        require(doomed, 40404)
        return self.delete(doomed, permanent, still_live=40405)

    def delete(self, doomed, permanent, still_live):
        subject = doomed[0].subject
        require(self.mode_of(subject) != "READONLY", 42205)
        for version in doomed:
            require(not self.referrers(version, deleted=permanent), 42206)
            require(version.deleted or not permanent, still_live)
        if permanent:
            self.versions = [v for v in self.versions if v not in doomed]
        else:
            self.versions = [replace(v, deleted=True) if v in doomed else v for v in self.versions]
        if not self.history(subject, deleted=True):
            self.configs.pop(subject, None)
            self.modes.pop(subject, None)
        return [v.number for v in doomed]

    def delete_context(self, call):
        require(all(v.context != call.key for v in self.versions), 42211)
        self.contexts.discard(call.key)

    # Settings

    def inherited(self, records, scope, default):
        scopes = [scope, qualify(split(scope)[0], ""), GLOBAL]
        return next((records[scope] for scope in scopes if scope in records), default)

    def config_of(self, scope):
        return self.inherited(self.configs, scope, {})

    def mode_of(self, scope):
        return self.inherited(self.modes, scope, "READWRITE")

    def setting(self, records, call, default, missing):
        if call.query.get("defaultToGlobal"):
            return self.inherited(records, call.subject, default)
        require(call.subject in records or call.subject in ("", GLOBAL), missing)
        return records.get(call.subject, default)

    def get_config(self, call, missing=40408):
        config = dict(self.setting(self.configs, call, {}, missing))
        return {"compatibilityLevel": config.pop("compatibility", "BACKWARD")} | config

    def put_config(self, call):
        scope = call.subject
        require(self.mode_of(scope) != "READONLY", 42205)
        config = self.configs.get(scope, {}) | call.members
        level = self.config_of(scope).get("compatibility", "BACKWARD")
        if scope not in self.configs and "compatibility" not in config and level != "BACKWARD":
            self.depart()
            config["compatibility"] = level
        self.configs[scope] = {name: value for name, value in config.items() if value is not None}
        return self.configs[scope]

    def delete_config(self, call):
        config = self.get_config(call, missing=40401)
        require(self.mode_of(call.subject) != "READONLY", 42205)
        self.configs.pop(call.subject, None)
        return config

    def get_mode(self, call, missing=40409):
        return {"mode": self.setting(self.modes, call, "READWRITE", missing)}

    def put_mode(self, call):
        scope, mode = call.subject, call.members["mode"]
        if mode == "IMPORT" != self.mode_of(scope) and not call.query.get("force"):
            everywhere = scope in ("", GLOBAL)
            within = [
                v for v in self.versions if everywhere or scope in (v.subject, f":{v.context}:")
            ]
            require(all(v.deleted for v in within), 42205)
            self.depart(within)
        self.modes[scope] = mode
        return call.members

    def delete_mode(self, call):
        scope, recursive = call.subject, call.query.get("recursive")
        has_none = recursive and scope and scope not in self.modes
        answer = {} if has_none else self.get_mode(call, missing=40401)
        self.modes.pop(scope, None)
        if recursive:
            self.modes = {s: mode for s, mode in self.modes.items() if not has_prefix(s, scope)}
        return answer

    # Reading

    def version_at(self, call, deleted):
        for subject in self.fallbacks(call.subject):
            if version := self.find(subject, call.key, deleted):
                return version
        raise Refusal(40402 if self.history(call.subject, deleted) else 40401)

    def get_version(self, call):
        return self.version_at(call, call.query.get("deleted")).json

    def get_referrers(self, call):
        referrers = self.referrers(self.version_at(call, True), call.query.get("deleted"))
        return [schema_id for _, schema_id in sorted({(v.context, v.id) for v in referrers})]

    def get_by_metadata(self, call):
        history = self.history(call.subject, call.query.get("deleted"))
        require(history, 40401)
        key, value = call.query["key"], call.query["value"]
        hits = [v for v in history if properties_of(v.schema).get(key) == value]
        require(hits, 40403)
        return hits[-1].json

    def found_by_id(self, call):
        """The versions through which the id may be found."""
        where = call.query.get("subject", "")
        context, name = split(where)
        for subject in self.fallbacks(where) if name else []:
            if held := [v for v in self.history(subject, deleted=True) if v.id == call.key]:
                return held
        held = self.holders(context, call.key)
        require(held and (context == "." or not name), 40403)
        return held

    def get_by_id(self, call):
        held = self.found_by_id(call)
        more = {"maxId": self.highest_ids[held[0].context]} if "fetchMaxId" in call.query else {}
        return AnyOf(v.shown(without=["id"]) | more for v in held)

    def get_versions_of_id(self, call):
        held = self.holders(self.found_by_id(call)[0].context, call.key)
        shown = {v.subject: v for v in held if call.query.get("deleted") or not v.deleted}
        return [{"subject": v.subject, "version": v.number} for v in shown.values()]

    def get_subjects_of_id(self, call):
        return [place["subject"] for place in self.get_versions_of_id(call)]

    def get_by_guid(self, call):
        held = [v for v in self.versions if v.schema.guid == call.key]
        require(held, 40403)
        return AnyOf(v.shown(without=["subject", "version", "id"]) for v in held)

    def get_ids_of_guid(self, call):
        held = {(v.context, v.id) for v in self.versions if v.schema.guid == call.key}
        return [{"context": context, "id": schema_id} for context, schema_id in sorted(held)]

    def list_versions(self, call):
        deleted, only, negative = map(
            call.query.get, ("deleted", "deletedOnly", "deletedAsNegative")
        )
        require(self.history(call.subject, deleted or only), 40401)
        history = self.history(call.subject, deleted or only or negative)
        if negative:
            return page([-v.number if v.deleted else v.number for v in history], call)
        return page([v.number for v in history if v.deleted or not only], call)

    def listed(self, call, default_prefix, deleted):
        prefix = call.query.get("subjectPrefix", default_prefix)
        shown = (v for v in self.versions if deleted or not v.deleted)
        return [v for v in shown if has_prefix(v.subject, prefix)]

    def list_subjects(self, call):
        only = call.query.get("deletedOnly")
        names = {v.subject for v in self.listed(call, ":*:", only or call.query.get("deleted"))}
        return page(sorted(name for name in names if not (only and self.history(name))), call)

    def list_schemas(self, call):
        versions = self.listed(call, "", call.query.get("deleted"))
        if call.query.get("latestOnly"):
            versions = {v.subject: v for v in versions}.values()
        return page([v.json for v in versions], call)

    def list_contexts(self, call):
        return page([".", *sorted(self.contexts)], call)
