"""Short ways to write the body of a register, lookup or compatibility request."""

import json


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def field(name, kind="string", **attributes):
    return {"name": name, "type": kind, **attributes}


def avro(definition, **request):
    return {"schema": compact(definition), **request}


def record(*fields, name="Parcel", **request):
    """The text is already in the form that a registry stores."""
    return avro({"type": "record", "name": name, "fields": list(fields)}, **request)


def numbered(number, **request):
    """Each number gives another schema, and any two are fully compatible."""
    return record(field(f"f{number}", "int", default=0), **request)


def protobuf(declarations, syntax="proto3", **request):
    text = f'syntax = "{syntax}";\n{declarations}\n'
    return {"schemaType": "PROTOBUF", "schema": text, **request}


def json_schema(definition, **request):
    return {"schemaType": "JSON", "schema": compact(definition), **request}


def reference(name, subject, version=1):
    return {"name": name, "subject": subject, "version": version}


def properties(**pairs):
    return {"properties": pairs}


def rule(name, **settings):
    return {"name": name, "type": "CEL", **settings}


ADDRESS = record(field("street"), name="Address")


def addressed(subject="address", version=1, name="Parcel"):
    """A record that refers to ADDRESS."""
    references = [reference("Address", subject, version)]
    return record(field("to", "Address"), name=name, references=references)
