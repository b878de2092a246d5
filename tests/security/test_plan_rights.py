"""A plan needs each right only on the subjects where it is used."""

ORDERS = {"subject": "orders", "schema": '"int"'}
SHARED = {"subject": "shared", "schema": '{"type":"fixed","name":"Id","size":4}'}


def test_each_subject_needs_the_right_for_what_happens_to_it(guarded):
    guarded.admin.register("shared", SHARED["schema"])
    team = guarded.user("team", "read", subject="shared")
    body = {"schemas": [SHARED, ORDERS]}
    for route in ("/cadastre/plan", "/cadastre/apply"):
        assert '"orders"' in team.refused(403, "POST", route, body)

    guarded.grant("user:team", "read", subject="orders")
    assert team.post("/cadastre/plan", body)["subjects"][1]["action"] == "new"
    assert "write" in team.refused(403, "POST", "/cadastre/apply", body)

    guarded.grant("user:team", "write", subject="orders")
    stricter = {"schemas": [SHARED, ORDERS | {"level": "FULL"}]}
    assert "admin" in team.refused(403, "POST", "/cadastre/apply", stricter)
    assert guarded.admin.get("/subjects") == ["shared"]
    assert team.post("/cadastre/apply", {"schemas": [SHARED, ORDERS | {"level": "BACKWARD"}]})[
        "applied"
    ]

    guarded.grant("user:team", "admin", subject="orders")
    assert team.post("/cadastre/apply", stricter)["applied"]


def test_an_alias_gives_no_right_to_its_target(guarded):
    guarded.admin.put("/config/orders", {"alias": "secret"})
    team = guarded.user("team", "admin", subject="orders")
    team.refused(403, "POST", "/cadastre/apply", {"schemas": [ORDERS]})


def test_dependants_are_listed_only_where_they_may_be_read(guarded):
    guarded.admin.register("shared", SHARED["schema"])
    for subject in ("shared-user", "secret"):
        references = [{"name": "Id", "subject": "shared", "version": 1}]
        guarded.admin.register(subject, '["null","Id"]', references=references)
    body = {"schemas": [SHARED | {"schema": SHARED["schema"].replace("}", ',"doc":"x"}')}]}
    [step] = guarded.user("team", "read", subject="shared*").post("/cadastre/plan", body)[
        "subjects"
    ]
    assert step["dependants"] == [{"subject": "shared-user", "version": 1}]
