"""The two JavaScript clients, each driven by the script of its name."""

import json
import subprocess
from pathlib import Path


def round_trip(script, url):
    command = ["node", Path(__file__).with_name(script), url]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_kafkajs_round_trips_avro(rest):
    assert round_trip("kafkajs.js", rest.url) == {"city": "Tromsø"}
    assert rest.get("/subjects/shop.Order/versions") == [1]
    assert rest.get("/config/shop.Order") == {"compatibilityLevel": "BACKWARD"}


def test_confluents_client_round_trips_json_schema_with_a_reference(any_registry):
    assert round_trip("confluent.js", any_registry.url) == {"to": {"city": "Tromsø"}}
    assert any_registry.get("/subjects/address/versions/1/referencedby") == [2]
