"""A real site of two processes, sent what an https proxy would send."""

from contextlib import closing
from http.client import HTTPConnection

from tests.running import Site

HOST, CSRF = "evalsite.example.org", "x" * 32


def through_proxy(site, path, body=b"", forwarded_for=("192.0.2.1",)):
    """Each request has its own connection, and so may meet either process."""
    headers = [
        ("Host", HOST),
        ("Origin", f"https://{HOST}"),
        ("Cookie", f"csrftoken={CSRF}"),
        ("X-CSRFToken", CSRF),
        ("Content-Type", "application/x-www-form-urlencoded"),
        ("Content-Length", len(body)),
        ("X-Forwarded-Proto", "https"),
        *(("X-Forwarded-For", address) for address in forwarded_for),
    ]
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        connection.putrequest("POST" if body else "GET", path, skip_host=True)
        for header in headers:
            connection.putheader(*header)
        connection.endheaders(body)
        return connection.getresponse()


def test_limits_hold_across_processes_and_links_stay_out_of_the_log(tmp_path, capfd):
    site, key = Site(tmp_path), "0123456789abcdef" * 2
    site.environment["EVALSITE_BASE_URL"] = f"https://{HOST}"

    def guess(*addresses):
        return through_proxy(site, "/sign-in/", b"username=ada&password=no", addresses).status

    with site.serving("--no-worker", "--processes", "2") as server:
        # Some proxies add a line of their own after the one that the client made up.
        assert [guess(f"203.0.113.{at}", "192.0.2.1") for at in range(10)] == [200] * 9 + [429]
        assert (guess("192.0.2.1"), guess("192.0.2.2")) == (429, 200)

        assert server.link == f"https://{HOST}", "a key went to the log"
        sign_in = site.run("sign-in").strip().removeprefix(f"https://{HOST}")
        response = through_proxy(site, sign_in)
        assert "max-age" in response.getheader("Strict-Transport-Security")
        assert {"Secure" in one for one in response.headers.get_all("Set-Cookie")} == {True}

        for table in ("annotation_member", "auth_user"):
            site.sql(f"ALTER TABLE {table} RENAME TO lost_{table}")
        assert {through_proxy(site, path).status for path in (f"/a/{key}", sign_in)} == {500}
    log = capfd.readouterr().err
    assert log.count("Internal Server Error") == 2
    assert key not in log
    assert sign_in.partition("key=")[2] not in log
