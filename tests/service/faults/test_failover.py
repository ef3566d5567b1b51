"""A real standby is promoted under a running service."""

from contextlib import ExitStack

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.store.database import open_database
from tests.service.faults.rig import (
    Load,
    Request,
    assert_answers_are_logged,
    assert_retries_decide_once,
    prepare,
    replica,
)
from tests.service.harness import eventually


def readiness(server):
    return server.ask("GET", "/health/ready").status


@pytest.mark.slow
def test_a_standby_is_not_ready_until_it_is_promoted(primary):
    url = primary.new_database()
    key = prepare(url)
    with replica(url) as server:
        primary.demote()
        eventually(
            lambda: (
                server.ask("GET", "/v1/models", None, {"Authorization": f"Bearer {key}"}).status
                == 200
            )
        )
        assert server.send(key, Request.new()).status == 503
        assert readiness(server) == 503
        primary.promote()
        server.await_ready()
        assert server.send(key, Request.new()).status == 200


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["crash", "demote", "hang"])
def test_a_url_of_two_hosts_follows_the_primary_and_loses_no_answer(primary, start_standby, fault):
    key = prepare(first := primary.new_database())
    standby = start_standby()
    primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
    primary.execute("SELECT pg_reload_conf()")
    # Whichever comes first in the list is a standby for part of the time.
    order = (standby, primary) if fault == "crash" else (primary, standby)
    url = first.replace(primary.address, ",".join(each.address for each in order))
    with replica(url) as server, ExitStack() as hanging:
        with Load(server, key, senders=3) as load:
            load.await_more(200)
            if fault == "hang":
                hanging.enter_context(primary.frozen())
            else:
                getattr(primary, fault)()
            load.await_more(503, count=6)
            assert readiness(server) == 503
            standby.promote()
            load.await_more(200)
        assert readiness(server) == 200
        assert {reply.status for reply in load.replies.values()} == {200, 503}
        promoted = first.replace(primary.address, standby.address)
        assert_answers_are_logged(promoted, load.replies)
        assert_retries_decide_once(server, key, promoted, load.replies)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://postgres:a%2Cb,c@{folder}:1,127.0.0.1:{port}/{name}?application_name=a,b",
        "postgres://postgres@{folder}%2Fnone:{port},{folder}:{port}/{name}",
        "postgresql://postgres@/{name}?host={folder}%2Fnone,127.0.0.1&port={port}",
        "postgresql+psycopg://postgres@/{name}?host={folder}:1&host=127.0.0.1:{port}",
    ],
)
def test_each_form_of_a_list_of_hosts_gets_past_one_that_is_down(cluster, form):
    port, name = cluster.new_database().rpartition(":")[2].split("/")
    url = form.format(folder=str(cluster.folder).replace("/", "%2F"), port=port, name=name)
    with open_database(url) as database, database.reading() as connection:
        assert connection.exec_driver_sql("SELECT current_database()").scalar() == name


def test_a_wrong_list_of_hosts_is_explained_and_not_repeated():
    url = "postgresql://u:SECRET@%2Fnone:1,%2Fnone:x/d"
    with pytest.raises(ScorewrightError, match="numeric port") as raised, open_database(url):
        pass
    assert "SECRET" not in str(raised.value)
