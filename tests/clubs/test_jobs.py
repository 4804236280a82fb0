from unittest.mock import Mock

import pytest
from django.utils import timezone
from kombu.exceptions import OperationalError

from clubs.models import Job
from clubs.services import jobs


@pytest.fixture
def broker(monkeypatch):
    monkeypatch.setattr(jobs, "current_app", app := Mock())
    return app.send_task


@pytest.fixture
def job(club):
    return Job.objects.create(club=club, task="some.task", queue="bots")


def test_job_is_sent_once_and_again_if_nobody_claims_it(job, broker):
    for _ in range(2):
        jobs.send_due_jobs()
    broker.assert_called_once_with("some.task", args=[job.pk], queue="bots")
    Job.objects.update(send_at=timezone.now())
    jobs.send_due_jobs()
    assert broker.call_count == 2


def test_job_stays_due_while_the_broker_is_away(job, broker):
    broker.side_effect = [OperationalError("Connection refused"), None]
    for _ in range(3):
        jobs.send_due_jobs()
    assert broker.call_count == 2


def test_job_delivered_twice_runs_once(job):
    work = Mock(return_value=None)
    for _ in range(2):
        jobs.run_job(job.pk, work)
    work.assert_called_once()


def test_job_that_kills_every_worker_fails_in_the_end(job, broker):
    Job.objects.update(status="running", attempts=jobs.MAX_ATTEMPTS)
    jobs.send_due_jobs()
    assert (Job.objects.get().status, broker.called) == ("failed", False)
