"""Schemas that are legal, and that a careless algorithm takes quadratic or exponential work for.

Each function takes a size and gives a Change.
"""

import json
from dataclasses import dataclass

from support.schemas import avro, field, json_schema, protobuf, record, reference


@dataclass
class Change:
    old: dict
    new: dict
    # Pairs of a subject and a request, to register first.
    referenced: tuple = ()


def names(count, prefix="n"):
    return [f"{prefix}{n}" for n in range(count)]


def numbered_lines(pattern, count):
    """Skips the field numbers that Protobuf keeps for itself."""
    return " ".join(pattern.format(n=n, number=n + 20_000) for n in range(count))


def from_int_to_string(build):
    return Change(build("int"), build("string"))


# References


def avro_node(name, below, leaf, references):
    fields = [field(f"to{n}", other) for n, other in enumerate(below)] or [field("leaf", leaf)]
    return record(*fields, name=name, references=references)


def protobuf_node(name, below, leaf, references):
    imports = "".join(f'import "{other}";' for other in below)
    types = below or ["int32" if leaf == "int" else leaf]
    fields = " ".join(f"{kind} to{n} = {n};" for n, kind in enumerate(types, 1))
    return protobuf(f"{imports} message {name} {{ {fields} }}", references=references)


def json_node(name, below, leaf, references):
    declared = {f"to{n}": {"$ref": other} for n, other in enumerate(below)}
    declared = declared or {"leaf": {"type": "integer" if leaf == "int" else leaf}}
    definition = {"title": name, "type": "object", "properties": declared, "required": [*declared]}
    return json_schema(definition, references=references)


def layers(node, depth, sides):
    """Each schema refers to all of the layer below. Old and new differ only at the bottom."""
    referenced, tops = [], []
    for leaf in ("int", "string"):
        below, references = [], []
        for layer in range(depth):
            here = [f"{side}{layer}" for side in sides]
            referenced += [(f"{leaf}-{name}", node(name, below, leaf, references)) for name in here]
            below, references = here, [reference(name, f"{leaf}-{name}") for name in here]
        tops.append(node("Top", below, leaf, references))
    return Change(*tops, referenced)


def avro_chain(n):
    return layers(avro_node, n, "L")


def protobuf_chain(n):
    return layers(protobuf_node, n, "L")


def json_chain(n):
    return layers(json_node, n, "L")


def avro_diamonds(n):
    return layers(avro_node, n, "LR")


def protobuf_diamonds(n):
    return layers(protobuf_node, n, "LR")


def json_diamonds(n):
    return layers(json_node, n, "LR")


# Avro


def a_record(name, *fields, **attributes):
    return {"type": "record", "name": name, "fields": list(fields), **attributes}


def avro_doubling_types(n):
    def build(leaf):
        kind = a_record("R0", field("leaf", leaf))
        for level in range(1, n):
            kind = a_record(f"R{level}", field("a", kind), field("b", f"R{level - 1}"))
        return avro(kind)

    return from_int_to_string(build)


def avro_doubling_defaults(n):
    kind = a_record("R0", field("leaf", "int", default=0))
    for level in range(1, n):
        halves = field("a", kind, default={}), field("b", f"R{level - 1}", default={})
        kind = a_record(f"R{level}", *halves)
    return Change(record(field("x", "int")), record(field("x"), field("big", kind, default={})))


def avro_wide_union(n):
    return from_int_to_string(lambda leaf: avro([a_record(r, field("f", leaf)) for r in names(n)]))


def avro_union_of_namesakes(n):
    """Each branch of the reader is a candidate for each of the writer."""
    return from_int_to_string(
        lambda leaf: avro([a_record(f"{space}.R", field("f", leaf)) for space in names(n)])
    )


def avro_nested_unions(n):
    def build(leaf):
        kind = [leaf]
        for level in range(n):
            inner = a_record(f"R{level}", field("f", kind))
            kind = ["null", inner, {"type": "array", "items": f"R{level}"}]
        return avro(kind)

    return from_int_to_string(build)


def avro_every_field_changed(n):
    return from_int_to_string(lambda leaf: record(*[field(name, leaf) for name in names(n)]))


def avro_long_trail(n):
    """A shallow text whose differences lie up to `n` records deep."""

    def build(leaf):
        links = [a_record("R0")]
        links += [a_record(f"R{k}", field("f", leaf), field("g", f"R{k - 1}")) for k in range(1, n)]
        return record(field(leaf, ["null", *links], default=None), field("top", f"R{n - 1}"))

    return from_int_to_string(build)


def avro_huge_enum(n):
    return from_int_to_string(
        lambda leaf: avro({"type": "enum", "name": "E", "symbols": names(n, leaf)})
    )


def avro_one_enum_against_many(n):
    def enum(name, symbols):
        return {"type": "enum", "name": name, "symbols": symbols}

    old = [field("first", enum("E", names(n))), *[field(name, "E") for name in names(n)]]
    return Change(record(*old), record(*[field(f, enum(f"{f}.E", ["a"])) for f in names(n)]))


def avro_one_record_against_many(n):
    wide = a_record("R", *[field(name, "int") for name in names(n)])
    old = [field("first", wide), *[field(name, "R") for name in names(n)]]
    new = [field(name, a_record(f"{name}.R", field("n0"))) for name in names(n)]
    return Change(record(*old), record(*new))


def avro_many_doubling_defaults(n):
    change = avro_doubling_defaults(20)
    definition = json.loads(change.new["schema"])
    definition["fields"] += [field(name, "R19", default={}) for name in names(n)]
    return Change(change.old, avro(definition))


def avro_default_against_wide_union(n):
    """Each item of the default fits only the last branch."""
    branches = [a_record(name, field(name, "int")) for name in names(n)]
    items = [{f"n{n - 1}": 0}] * n
    listed = field("list", {"type": "array", "items": branches}, default=items)
    return Change(record(listed, field("x", "int")), record(listed, field("x")))


def avro_aliases_in_many_unions(n):
    def build(leaf):
        first = field("first", a_record("R", field("f", leaf), aliases=names(n)))
        return record(first, *[field(name, ["null", "R"]) for name in names(n)])

    return from_int_to_string(build)


def avro_long_namespace(n):
    def build(leaf):
        fields = [field(name, a_record(name, field("f", leaf))) for name in names(n)]
        return avro(a_record("R", *fields, namespace="s" * 10 * n))

    return from_int_to_string(build)


def avro_long_record_name(n):
    return from_int_to_string(
        lambda leaf: record(*[field(name, leaf) for name in names(n)], name="R" * 10 * n)
    )


def avro_huge_numbers(n):
    def build(leaf):
        fixed = {"type": "fixed", "name": "F", "size": 2**31 - 1}
        reals = [field(name, "double", default="NUMBER") for name in ("a", "b")]
        text = record(field("fixed", fixed), *reals, field("x", leaf))["schema"]
        text = text.replace('"NUMBER"', "9" * n, 1).replace('"NUMBER"', "0." + "1" * n)
        return {"schema": text}

    return from_int_to_string(build)


def avro_many_tags(n):
    def build(leaf):
        fields = [field(name, **{"confluent:tags": ["PII"]}) for name in names(n)]
        metadata = {"tags": {name: ["PII"] for name in names(n)}}
        metadata["properties"] = dict.fromkeys(names(n), leaf)
        return record(*fields, field("x", leaf), metadata=metadata)

    return from_int_to_string(build)


def avro_many_rules(n):
    rules = {"domainRules": [{"name": name, "type": "CEL", "mode": "WRITE"} for name in names(n)]}
    return from_int_to_string(lambda leaf: record(field("x", leaf), ruleSet=rules))


# Protobuf


def from_int32_to_string(declarations, syntax="proto3"):
    return Change(*(protobuf(declarations.replace("LEAF", t), syntax) for t in ("int32", "string")))


def protobuf_doubling_types(n):
    pattern = "message M{0} {{ required M{1} a = 1; required M{1} b = 2; }}"
    messages = " ".join(pattern.format(level, level + 1) for level in range(n))
    return from_int32_to_string(f"{messages} message M{n} {{ required LEAF f = 1; }}", "proto2")


def protobuf_every_field_changed(n):
    return from_int32_to_string(f"message M {{ {numbered_lines('LEAF f{n} = {number};', n)} }}")


def protobuf_wide_oneof(n):
    fields = numbered_lines("int32 f{n} = {number};", n)
    return Change(
        protobuf(f"message M {{ {fields} }}"), protobuf(f"message M {{ oneof o {{ {fields} }} }}")
    )


def protobuf_many_oneofs(n):
    oneofs = numbered_lines("oneof o{n} {{ LEAF f{n} = {number}; }}", n)
    return from_int32_to_string(f"message M {{ {oneofs} }}")


def protobuf_ring_of_messages(n):
    pattern = "message M{} {{ M{} next = 1; LEAF f = 2; }}"
    return from_int32_to_string(" ".join(pattern.format(k, (k + 1) % n) for k in range(n)))


def protobuf_huge_enum(n):
    def build(values):
        listed = " ".join(f"{name} = {number};" for number, name in enumerate(values))
        return protobuf(f"message M {{ E e = 1; }} enum E {{ {listed} }}")

    return Change(build(names(n)), build(names(n)[::-1]))


def protobuf_many_reservations(n):
    reserved = numbered_lines("reserved 1{number}0; reserved 'r{n}';", n)
    fields = numbered_lines("int32 f{n} = {number};", n)
    return from_int32_to_string(f"message M {{ {reserved} {fields} LEAF x = 1; }}")


def protobuf_many_options(n):
    declared = numbered_lines("optional int32 o{n} = {number};", n)
    used = numbered_lines("option (o{n}) = 1;", n)
    return from_int32_to_string(
        'import "google/protobuf/descriptor.proto";'
        f"extend google.protobuf.MessageOptions {{ {declared} }}"
        f"message M {{ {used} optional LEAF x = 1; }}",
        "proto2",
    )


def protobuf_ranges_that_share_options(n):
    ranges = ", ".join(str(20_000 + 2 * k) for k in range(n))
    text = f"message M {{ extensions {ranges} [(o) = '{'x' * 10 * n}']; optional LEAF x = 1; }}"
    return from_int32_to_string(text, "proto2")


def protobuf_long_package(n):
    messages = numbered_lines("message M{n} {{ M0 m = 1; }}", n)
    return from_int32_to_string(f"package {'p' * 8000}; message M {{ LEAF x = 1; }} {messages}")


def protobuf_package_of_many_parts(n):
    """A name is sought in each enclosing package in turn."""
    fields = numbered_lines("google.protobuf.Empty f{n} = {number};", n)
    return from_int32_to_string(
        f'package {".".join("p" * 4000)}; import "google/protobuf/empty.proto";'
        f"message M {{ {fields} LEAF x = 1; }}"
    )


def protobuf_long_oneof_name(n):
    fields = numbered_lines("LEAF f{n} = {number};", n)
    return from_int32_to_string(f"message M {{ oneof {'o' * 10 * n} {{ {fields} }} }}")


def protobuf_deep_and_wide(n):
    fields = numbered_lines("LEAF f{n} = {number};", n)
    return from_int32_to_string("message M {" * 250 + fields + "}" * 250)


# JSON Schema


def from_integer_to_string(build):
    return Change(*(json_schema(build({"type": kind})) for kind in ("integer", "string")))


def an_object(declared, **keywords):
    return {"type": "object", "properties": declared, **keywords}


def ref(name):
    return {"$ref": f"#/definitions/{name}"}


def doubling(combine, n):
    def build(leaf):
        levels = {f"d{k}": combine(ref(f"d{k + 1}"), k) for k in range(n)}
        return an_object({"top": ref("d0")}, definitions=levels | {f"d{n}": leaf})

    return from_integer_to_string(build)


def json_doubling_properties(n):
    return doubling(lambda inner, _: an_object({"a": inner, "b": inner}, required=["a", "b"]), n)


def json_doubling_all_of(n):
    return doubling(lambda inner, _: {"allOf": [inner, inner]}, n)


def json_doubling_one_of(n):
    return doubling(lambda inner, k: {"oneOf": [inner, {"allOf": [inner, {"minimum": k}]}]}, n)


def json_doubling_conditions(n):
    return doubling(
        lambda inner, _: {"allOf": [inner], "if": inner, "then": inner, "else": {"not": inner}}, n
    )


def json_product_of_unions(n):
    def build(leaf):
        def either(name):
            return [an_object({f"{name}{side}": leaf}, required=[f"{name}{side}"]) for side in "ab"]

        return {"allOf": [{"anyOf": either(name)} for name in names(n)]}

    return from_integer_to_string(build)


def json_wide_union(n):
    return from_integer_to_string(
        lambda leaf: {"oneOf": [an_object({"kind": {"const": k}, "f": leaf}) for k in names(n)]}
    )


def json_widened_union(n):
    """No branch is as it was, and each fits only one of the others."""

    def build(width, order):
        ranges = [{"type": "integer", "minimum": 9 * k, "maximum": 9 * k + width} for k in order]
        return json_schema({"oneOf": ranges})

    return Change(build(1, range(n)), build(2, range(n)[::-1]))


def json_cycles(n):
    """Two cycles whose lengths share no factor meet in every pair of their members."""

    def build(length, last):
        ring = {f"d{k}": an_object({"next": ref(f"d{(k + 1) % length}")}) for k in range(length)}
        return json_schema(an_object({"top": ref("d0"), "x": {"type": last}}, definitions=ring))

    return Change(build(n, "integer"), build(n + 1, "string"))


def json_chain_of_bare_refs(n):
    def build(leaf):
        chain = {f"d{k}": ref(f"d{k + 1}") for k in range(n)} | {f"d{n}": leaf}
        return an_object({f"p{k}": ref(f"d{k}") for k in range(n)}, definitions=chain)

    return from_integer_to_string(build)


def json_every_property_changed(n):
    return from_integer_to_string(
        lambda leaf: an_object(dict.fromkeys(names(n), leaf), required=names(n))
    )


def json_backtracking_patterns(n):
    def build(leaf):
        patterns = {f"^(a|a?)+{k}$": leaf for k in range(n)}
        declared = {f"{'a' * 40}!{k}{leaf['type']}": leaf for k in range(n)}
        return an_object(declared, patternProperties=patterns, additionalProperties=False)

    return from_integer_to_string(build)


def json_pattern_on_a_long_name(n):
    """The pattern runs to the end of the name from each place in it."""
    old = an_object({"a" * n: {"type": "integer"}}, additionalProperties=False)
    new = an_object({}, patternProperties={"a*[bc]": {}}, additionalProperties=False)
    return Change(json_schema(old), json_schema(new))


def json_patterns_that_compile_large(n):
    def build(leaf):
        declared = {name: {"type": "string", "pattern": f"({name}){{3000}}"} for name in names(n)}
        return an_object(declared | {"x": leaf})

    return from_integer_to_string(build)


def json_huge_enum(n):
    return Change(json_schema({"enum": names(n)}), json_schema({"enum": names(n)[1:] + [0]}))


def json_one_enum_against_many(n):
    old = an_object(dict.fromkeys(names(n), ref("e")), definitions={"e": {"enum": names(n)}})
    return Change(json_schema(old), json_schema(an_object({k: {"enum": [k]} for k in names(n)})))


def json_huge_numbers(n):
    def build(digit):
        bounds = f'"maximum":{digit * n},"minimum":-{digit}e300,"multipleOf":{digit}e-300'
        sizes = f'"minLength":{digit * 9},"minItems":{digit * 9}'
        return {"schemaType": "JSON", "schema": f"{{{bounds},{sizes}}}"}

    return Change(build("7"), build("3"))


def json_long_property_name(n):
    return from_integer_to_string(
        lambda leaf: an_object({"p" * 10 * n: an_object(dict.fromkeys(names(n), leaf))})
    )


def json_long_id(n):
    def build(leaf):
        declared = {name: {"$id": name} for name in names(n)} | {"x": leaf}
        return an_object(declared, **{"$id": f"https://example.com/{'i' * 10 * n}/"})

    return from_integer_to_string(build)


def json_long_format(n):
    return from_integer_to_string(
        lambda leaf: an_object({"p": {"type": ["string"] * n, "format": "f" * 10 * n}, "x": leaf})
    )


def json_deep_and_wide(n):
    def build(leaf):
        schema = {"anyOf": [{"const": name} for name in names(n)]}
        for _ in range(60):
            schema = {"anyOf": [an_object({"p": schema}), leaf]}
        return schema

    return from_integer_to_string(build)


def json_tiny_subschemas(n):
    return from_integer_to_string(lambda leaf: {"allOf": [{}] * n + [leaf]})
