from concurrent.futures import ThreadPoolExecutor

from plumbing import connection_care


def test_a_thread_checks_its_connection_once_after_another_has_failed(monkeypatch):
    checks = []
    monkeypatch.setattr(connection_care, "drop_if_broken", lambda: checks.append("checked"))
    connection_care.check_if_another_failed()
    checks.clear()
    connection_care.check_if_another_failed()
    assert checks == []
    with ThreadPoolExecutor(1) as another:
        another.submit(connection_care.reconnect).result()
    connection_care.check_if_another_failed()
    connection_care.check_if_another_failed()
    assert checks == ["checked"]
