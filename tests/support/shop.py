"""A small registry with something of everything, for the web page and for search."""

from support.schemas import avro, field, json_schema, protobuf, record, reference

ODD_SUBJECT = '주문/<img src=x onerror="alert(1)">/50% #1?'
ODD_DOC = "<b>굵게</b> & <script>alert(2)</script> a/b"
PII = {"confluent:tags": ["PII"]}


def shop_record(name, doc, *fields, **request):
    definition = {"type": "record", "name": name, "namespace": "shop", "doc": doc}
    return avro(definition | {"fields": list(fields)}, **request)


def order(*added):
    status = {"type": "enum", "name": "Status", "symbols": ["PLACED", "PAID", "SHIPPED"]}
    return shop_record(
        "Order",
        "A purchase, from checkout on.",
        field("id", "long", doc="Unique in the shop."),
        field("email", doc="Where the receipt goes.", **PII),
        field("quantity", "int"),
        field("status", status),
        field("ship_to", "Address"),
        *added,
        references=[reference("shop.Address", "address")],
    )


def stock(rest):
    """The ids are 1 to 8 in this order, and 1 in the context .eu."""
    coupon = field("coupon", ["null", "string"], doc="As typed at checkout.", default=None)
    address = [field("street", **PII), field("city"), field("country", doc="ISO 3166 code.")]
    rest.register("address", shop_record("Address", "A postal address.", *address))
    rest.register("orders-value", order())
    rest.register("orders-value", order(coupon))
    references = [reference("shop.Order", "orders-value", 2)]
    refund = shop_record("Refund", "Money back.", field("order", "Order"), references=references)
    rest.register("refunds-value", refund)
    url = 'string url = 1 [(confluent.field_meta).doc = "The page that was open."];'
    click = f'import "confluent/meta.proto"; message Click {{ {url} int64 at = 2; }}'
    rest.register("clicks-value", protobuf(click))
    sku = {"type": "string", "description": "Printed on the shelf."}
    product = {"title": "Product", "type": "object", "properties": {"sku": sku}}
    rest.register("products-value", json_schema(product, metadata={"tags": {"sku": ["CATALOG"]}}))
    rest.register(ODD_SUBJECT, record(field("memo", doc=ODD_DOC)))
    rest.register("counters-value", record(field("count", "long"), name="Counter"))
    rest.register(":.eu:invoices-value", record(field("vat"), name="Invoice"))
