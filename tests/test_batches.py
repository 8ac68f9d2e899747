import os
import time
from itertools import count
from pathlib import Path

import pytest

import games
from kripke import Refusal, memory_limit, on_progress, workers
from kripke.runtime.workers import spread


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(
        n_workers=2, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **local
    ) as started:
        yield started


def test_a_seed_gives_the_same_however_the_work_is_spread(cluster):
    def results():
        return (
            games.simulate("ezelen", 30, seed=2),
            games.simulate("war", 9),
            games.gdl.evolve(1, population=3, generations=1)[0].as_dict(),
        )

    alone = results()
    with workers(2):
        assert results() == alone
    with workers(scheduler=cluster.scheduler_address):
        assert results() == alone


def test_a_worker_is_lost_part_way(cluster, tmp_path):
    class Mortal(games.Agent):
        def choose(self, moves):
            if os.getpid() != parent and tmp_path.joinpath("begun").exists() and not tmp_path.joinpath("lost").exists():
                tmp_path.joinpath("lost").touch()
                os._exit(1)
            time.sleep(0.001)
            return super().choose(moves)

    parent = os.getpid()
    with (
        workers(scheduler=cluster.scheduler_address),
        on_progress(lambda _, share: share and tmp_path.joinpath("begun").touch()),
    ):
        survived = games.simulate("zwarte-pieten", 40, agents=Mortal)
    assert tmp_path.joinpath("lost").exists()
    assert survived == games.simulate("zwarte-pieten", 40, agents=Mortal)


def test_a_lost_process_is_a_refusal():
    with workers(2), pytest.raises(Refusal, match="a worker was lost"):
        list(spread("", os._exit, [1]))


def test_the_first_failure_in_order_is_the_one_raised():
    def fail(seconds):
        time.sleep(seconds)
        raise Refusal(f"after {seconds}")

    with workers(2), pytest.raises(Refusal, match="after 1"):
        list(spread("", fail, [1, 0, 0]))


def test_workers_keep_to_the_memory_limit():
    with workers(2), memory_limit("1MB"), pytest.raises(Refusal, match="limit of 1 MB"):
        list(spread("", lambda name: games.load(name).check("true", reduce=False), ["ezelen-deals"]))


def test_checking_and_solving_many_records(kripke):
    Path("many").mkdir()
    for seed in range(3):
        games.play("crew", seed).at_turn(seed).save(f"many/{seed}.json")
    for words in ["check", "many", "K_1 has(1, R4)", "P_2(has(3, P9)) > 0"], ["crew", "solve", "many/*.json"]:
        alone, together = kripke(*words, "--json"), kripke(*words, "--json", "--jobs", 2)
        assert (alone.status, len(alone.json["sources"]), alone.json) == (0, 3, together.json)
    Path("many/1.json").write_text("{")
    done = kripke("check", "many", "true")
    assert (done.status, done.out.count("true   true"), done.out.count("error:")) == (2, 2, 1)


def test_progress_goes_on_while_the_workers_are_busy(tmp_path):
    """The worker ends only once the report has been repeated."""
    repeated, reports = tmp_path / "repeated", count()

    def wait(_):
        while not repeated.exists():
            time.sleep(0.01)
        return "done"

    with workers(2), on_progress(lambda *_: next(reports) == 2 and repeated.touch()):
        assert list(spread("waiting", wait, [1])) == ["done"]
