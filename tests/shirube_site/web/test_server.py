import pytest

from shirube_site.runtime.errors import StartupError
from shirube_site.web import server
from shirube_site.web.thread_pool import Pool


@pytest.mark.parametrize(
    ("flag", "setting", "cores", "processes"),
    [(None, 0, 1, 1), (None, 0, 2, 2), (None, 0, 64, 4), (None, 6, 2, 6), (1, 6, 2, 1), (0, 6, 2, 2)],
)
def test_the_flag_decides_then_the_setting_then_the_cores(settings, monkeypatch, flag, setting, cores, processes):
    settings.SHIRUBE_WEB_PROCESSES = setting
    monkeypatch.setattr(server, "count_cores", lambda: cores)

    assert server.count_processes(flag) == processes


def test_an_impossible_number_of_processes_is_refused_by_its_source(settings):
    settings.SHIRUBE_WEB_PROCESSES = 17
    with pytest.raises(StartupError, match="SHIRUBE_WEB_PROCESSES must be from 1 to 16"):
        server.count_processes(None)
    with pytest.raises(StartupError, match=r"--processes .* not -1"):
        server.count_processes(-1)


@pytest.mark.parametrize(
    ("setting", "processes", "each"), [(12, 1, 12), (12, 2, 6), (12, 8, 4), (40, 2, 20), (0, 1, 4)]
)
def test_the_processes_share_the_threads(settings, setting, processes, each):
    settings.SHIRUBE_WEB_THREADS = setting
    pool = Pool()
    pool.divide_among(processes)

    assert pool.size == each
