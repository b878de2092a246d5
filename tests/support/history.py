"""What clients of a cluster asked and were told, and what must then be true."""

import json
from collections import defaultdict
from dataclasses import dataclass

ACKNOWLEDGED, REFUSED, UNKNOWN = "acknowledged", "refused", "unknown"


@dataclass(frozen=True)
class Registration:
    """No two send the same schema."""

    subject: str
    schema: str
    outcome: str
    id: int | None = None


@dataclass(frozen=True)
class Deletion:
    """Of a whole subject, after the last registration under it has returned."""

    subject: str
    permanent: bool
    outcome: str


@dataclass(frozen=True)
class Read:
    """On some node, begun after the registration was acknowledged and before any deletion."""

    registration: Registration
    path: str
    found: bool


def key_type(schema):
    """Two schemas of the workload are compatible just when this is the same."""
    return json.loads(schema)["fields"][0]["type"]


def violations(history, catalogs):
    """`catalogs` holds what each node has at the end."""
    final = catalogs[0]
    registrations = [event for event in history if isinstance(event, Registration)]
    deletions = [event for event in history if isinstance(event, Deletion)]
    return [
        *(f"node {n} ends with another catalog" for n, c in enumerate(catalogs) if c != final),
        *(f"stale read: {e}" for e in history if isinstance(e, Read) and not e.found),
        *ids_with_two_schemas(registrations, final),
        *lost_or_phantom_versions(registrations, deletions, final),
        *lost_deletions(deletions, final),
        *broken_subjects(final),
    ]


def ids_with_two_schemas(registrations, final):
    schemas = defaultdict(set)
    for event in registrations:
        if event.outcome == ACKNOWLEDGED:
            schemas[event.id].add(event.schema)
    for version in final["all"]:
        schemas[version["id"]].add(version["schema"])
    return [f"id {number} names two schemas" for number, all in schemas.items() if len(all) > 1]


def lost_or_phantom_versions(registrations, deletions, final):
    tried = {(e.subject, e.permanent) for e in deletions if e.outcome != REFUSED}
    for listing, permanent in (("live", False), ("all", True)):
        present = {(v["subject"], v["schema"], v["id"]) for v in final[listing]}
        for event in registrations:
            owed = event.outcome == ACKNOWLEDGED and (event.subject, permanent) not in tried
            if owed and (event.subject, event.schema, event.id) not in present:
                yield f"lost: {event}"
    possible = {(e.subject, e.schema) for e in registrations if e.outcome != REFUSED}
    for version in final["all"]:
        if (version["subject"], version["schema"]) not in possible:
            yield f"refused or never sent, yet there: {version}"


def lost_deletions(deletions, final):
    present = {
        permanent: {version["subject"] for version in final[listing]}
        for listing, permanent in (("live", False), ("all", True))
    }
    for event in deletions:
        if event.outcome == ACKNOWLEDGED and event.subject in present[event.permanent]:
            yield f"undone: {event}"


def broken_subjects(final):
    subjects = defaultdict(list)
    for version in final["all"]:
        subjects[version["subject"]].append(version)
    for subject, versions in subjects.items():
        if len({key_type(version["schema"]) for version in versions}) > 1:
            yield f"{subject} has a version that breaks its level"
        if sorted(v["version"] for v in versions) != list(range(1, len(versions) + 1)):
            yield f"{subject} has a gap in its versions"
        if len({version["schema"] for version in versions}) < len(versions):
            yield f"{subject} has one schema in two versions"
