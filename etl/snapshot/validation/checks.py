"""The outcomes of validation, as the rows of `checks` or as a refusal."""

from collections.abc import Mapping
from multiprocessing.connection import Connection
from typing import Any

import pandas as pd

from hessdb.etl.snapshot.validation.suites import suites_of
from hessdb.etl.snapshot.validation.worker import Outcome
from hessdb.schema.plumbing.errors import HessdbError


def validate(tables: Mapping[str, pd.DataFrame], params: Mapping[str, Any], worker: Connection) -> pd.DataFrame:
    """The rows of `checks`, if all pass."""
    for suite in suites_of(tables, params):
        worker.send(suite)
    worker.send(None)
    checks, failures = [], []
    for outcome in worker.recv():
        observed = _observed(outcome, tables)
        checks.append((outcome.subject, outcome.claim, observed))
        if not outcome.is_met:
            failures.append(f"  {outcome.subject}: expected that {outcome.claim}; found {observed}")
    if failures:
        raise HessdbError("\n".join(["validation failed, and the last database is untouched:", *failures]))
    return pd.DataFrame(checks, columns=["table_name", "expectation", "observed"])


def _observed(outcome: Outcome, tables: Mapping[str, pd.DataFrame]) -> str:
    result = outcome.result
    if result.get("unexpected_count") and "partial_unexpected_index_list" in result:
        example = tables[outcome.subject].iloc[result["partial_unexpected_index_list"][0], :4].tolist()
        return f"{result['unexpected_count']:,} rows that break it, such as {', '.join(map(str, example))}"
    if "element_count" in result and outcome.is_met:
        return f"true of all {result['element_count']:,} rows"
    value = result.get("observed_value")
    return f"{value:.3f}" if isinstance(value, float) else str(outcome.is_met).lower() if value is None else str(value)
