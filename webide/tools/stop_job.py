"""Ends a background job and every process that it started."""

from webide.core.outcome import Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import job_state, one_line
from webide.tools.syntax import Syntax


class StopJob(Arguments):
    job: int


def run(arguments: StopJob, context: ToolContext) -> Outcome:
    if not (job := context.jobs.info(arguments.job)).running:
        return Outcome(status="ok", summary=job_state(job))
    context.jobs.stop(job.id)
    if (job := context.jobs.info(job.id)).running:
        return Outcome(status="failed", summary=f"It could not be stopped. {job_state(job)}")
    return Outcome(status="ok", summary=f"Stopped job {job.id}, `{one_line(job.command, 60)}`.")


TOOL = Tool(
    "stop_job",
    "Stop a background job.",
    StopJob,
    run,
    syntax=Syntax("JOB", lambda text: {"job": text}, '" " number end'),
    order=81,
)
