"""Great Expectations, in a process of its own: it takes seconds to load, which pass while the tables are made."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from hessdb.schema.plumbing.errors import HessdbError


class Outcome(NamedTuple):
    subject: str
    claim: str
    is_met: bool
    result: dict[str, Any]


@contextmanager
def started_worker() -> Iterator[Connection]:
    """Send it each suite and then None, and it answers with a list of their outcomes."""
    processes = get_context("spawn")
    ours, theirs = processes.Pipe()
    worker = processes.Process(target=_serve, args=[theirs], daemon=True)
    worker.start()
    theirs.close()
    try:
        yield ours
    except (EOFError, ConnectionError):
        raise HessdbError("validation was cut short, perhaps for lack of memory; run `dvc repro` again") from None
    finally:
        worker.kill()
        worker.join()
        ours.close()


def _serve(stage: Connection) -> None:
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the stage was stopped, and says so itself
        stage.send(list(_outcomes(stage)))


def _outcomes(stage: Connection) -> Iterator[Outcome]:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"  # read on import; a build reports to nobody
    gc.disable()  # it would search the library's many objects again and again, in a process that lives for seconds
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    frames = context.data_sources.add_pandas("draft").add_dataframe_asset("table")
    definition = frames.add_batch_definition_whole_dataframe("all")
    for subject, frame, expectations in iter(stage.recv, None):
        listed = [
            getattr(gx.expectations, kind)(description=claim, **arguments)
            for claim, (kind, arguments) in expectations.items()
        ]
        batch = definition.get_batch({"dataframe": frame})
        for outcome in batch.validate(gx.ExpectationSuite(subject, listed), result_format="SUMMARY").results:
            assert outcome.expectation_config is not None
            yield Outcome(subject, str(outcome.expectation_config.description), bool(outcome.success), outcome.result)
