def test_restricted_code_sees_no_real_variables(r, monkeypatch):
    monkeypatch.setenv("RLIKE_TEST_VALUE", "private")
    assert r.value('Sys.getenv("RLIKE_TEST_VALUE")') == ["private"]
    r.session.restricted = True
    assert r.value('Sys.getenv("RLIKE_TEST_VALUE")') == [""]
