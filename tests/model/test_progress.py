from wvexplorer.model.progress import Stage, on_workers


def test_a_stage_names_its_workers_and_comes_apart_again():
    threads = {"tcp://b:1": 2, "tls://b:2": 2, "inproc://a/7/1": 1, "tcp://[::1]:9": 3}
    stage = on_workers("Counting pairs (resumed)", threads)
    assert stage == "Counting pairs (resumed) on 4 workers [8 threads at ::1, a, b]"
    assert Stage.of(stage) == ("Counting pairs (resumed)", "4 workers", "8 threads at ::1, a, b")
    resumed_later = on_workers("Factoring", {"tcp://a:1": 1}) + " (resumed)"
    assert Stage.of(resumed_later).brief == "Factoring (resumed) on 1 worker"
    assert Stage.of(on_workers("Weighting", {})).brief == "Weighting on 0 workers"
    assert Stage.of("Reading text").brief == "Reading text"
