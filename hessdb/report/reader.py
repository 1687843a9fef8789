"""The report's only input: queries of the database."""

from typing import Any

import duckdb
import pandas as pd


class Reader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def frame(self, query: str, *parameters: Any) -> pd.DataFrame:
        return self.connection.execute(query, parameters).df()

    def rows(self, query: str, *parameters: Any) -> list[dict[str, Any]]:
        result = self.connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def value(self, query: str, *parameters: Any) -> Any:
        """The first cell, or None without a row."""
        return (self.connection.execute(query, parameters).fetchone() or [None])[0]

    def models(self, dataset: str, *wanted: str) -> list[str]:
        """The models with held-out predictions for a dataset: all of them, or those of `wanted`, in that order."""
        query = "SELECT DISTINCT model FROM metrics WHERE dataset = ? AND split IN ('cv', 'test') AND metric = 'rmse'"
        found = sorted(self.frame(query, dataset)["model"])
        return [model for model in wanted or found if model in found]

    def predictions(self, model: str, dataset: str, split: str) -> pd.DataFrame:
        return self.frame(
            """
            SELECT coalesce(name, formula) AS name, fold, reference_ev_atom AS x, formation_energy_ev_atom AS y
            FROM predictions LEFT JOIN compounds USING (formula)
            WHERE model = ? AND dataset = ? AND split = ? AND x IS NOT NULL AND y IS NOT NULL
            ORDER BY formula
            """,
            model,
            dataset,
            split,
        )

    def paper_points(self, *features: str) -> pd.DataFrame:
        """The paper's compounds, with a column for each of some `feature_values`."""
        points = self.frame(
            """
            SELECT formula, name, split, formation_energy_ev_atom AS energy, mp_ev_atom, is_stable_in_mp
            FROM paper_compounds JOIN compounds USING (formula) ORDER BY formula
            """
        ).set_index("formula")
        for feature in features:
            values = self.frame("SELECT formula, value FROM feature_values WHERE feature = ?", feature)
            points = points.join(values.set_index("formula")["value"].rename(feature), how="inner")
        return points

    def terms(self, model: str, dataset: str = "paper") -> pd.DataFrame:
        query = "FROM terms WHERE model = ? AND dataset = ? AND split = 'train' ORDER BY position"
        return self.frame(query, model, dataset)
