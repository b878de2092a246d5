"""A store that cannot grow."""

import resource

from support.schemas import field, record


def bulky(number):
    return record(field(f"f{number}", doc="x" * 20_000))


def test_a_full_disk_fails_the_write_and_loses_nothing(server):
    rest = server.rest
    server.limit_file_size(500_000)
    acknowledged = {}
    for number in range(100):
        answer = rest.request("POST", f"/subjects/s{number}/versions", bulky(number))
        if answer.status != 200:
            break
        acknowledged[f"s{number}"] = (answer.json["id"], bulky(number)["schema"])
    assert acknowledged
    assert answer.status in (500, 503), answer.text
    assert answer.json["message"]

    def stored():
        return {v["subject"]: (v["id"], v["schema"]) for v in rest.get("/schemas")}

    assert stored() == acknowledged

    server.limit_file_size(resource.RLIM_INFINITY)
    acknowledged["later"] = (rest.register("later", bulky(100)), bulky(100)["schema"])
    server.kill()
    server.start()
    assert stored() == acknowledged
