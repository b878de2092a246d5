"""Strips from an answer what the API leaves open, so that two right answers are equal."""

from support.schemas import compact

UNSORTED = ("get_subjects_of_id", "get_versions_of_id")


def essence(call, body):
    if isinstance(body, list):
        items = type(body)(essence(call, item) for item in body)
        return sorted(items, key=compact) if call.name in UNSORTED else items
    if not isinstance(body, dict):
        return body
    # Register and lookup give `deleted` only after some kinds of match.
    open_members = {"ts", "message", *(["deleted"] if call.method == "POST" else [])}
    return {name: body[name] for name in sorted(body.keys() - open_members)}


def essence_of_answer(call, answer):
    body = answer.json if answer.text else None
    if answer.status >= 400:
        assert str(body["error_code"]).startswith(str(answer.status)), answer
    return essence(call, body)
