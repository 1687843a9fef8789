"""From the reported rows to `phases`, `recommended`, `measurements` and `evidence`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from hessdb.etl.snapshot.rules.polymorphs import weigh_solids
from hessdb.etl.snapshot.rules.scatter import Scatter
from hessdb.etl.snapshot.rules.states import STATE_NO_STATES, fluids_in_disguise, is_liquid
from hessdb.etl.snapshot.rules.thermal import thermal_columns
from hessdb.etl.snapshot.rules.votes import Report, Vote, grouped, votes_of
from hessdb.etl.snapshot.rules.weighing import Verdict, weigh
from hessdb.etl.snapshot.rules.witness import DftWitness
from hessdb.schema.chemistry.conditions import RED_PHOSPHORUS_KJ_MOL
from hessdb.schema.chemistry.formula import atoms_in, counts_of
from hessdb.schema.chemistry.names import molecule_name
from hessdb.schema.tables.derived import UNNAMED, Recommended

Row = dict[str, Any]

WHICH_PHOSPHORUS = (
    "no source of this value says which phosphorus it refers to; if red, the value from white is up to "
    f"{-RED_PHOSPHORUS_KJ_MOL} kJ lower per mole of P"
)


class Finding(NamedTuple):
    phase: str
    verdict: Verdict
    is_recommended: bool = False


def evaluate(
    reports: Sequence[Report], dft: Mapping[str, Mapping[str, float]], names: Mapping[str, str]
) -> dict[str, list[Row]]:
    votes, unused = votes_of(reports)
    witness = DftWitness(dft, (vote for vote in votes if vote.state == "solid"))
    findings: list[Finding] = []
    for own in grouped(votes, lambda vote: vote.composition).values():
        found, left_out = _findings_of(own, witness)
        findings += found
        unused |= left_out
    scatter = Scatter(finding.verdict for finding in findings)
    phases = [_phase_row(finding, names, scatter, witness) for finding in findings]
    return {
        "phases": phases,
        "recommended": [_recommended_row(row) for row in phases if row["is_recommended"]],
        "measurements": list(_measurement_rows(findings)),
        "evidence": list(_evidence_rows(findings, unused)),
    }


def _findings_of(votes: list[Vote], witness: DftWitness) -> tuple[list[Finding], dict[Vote, str]]:
    """Of one composition, with the recommended phase last."""
    fluids = grouped((vote for vote in votes if vote.state != "solid"), lambda vote: (vote.formula, vote.state))
    findings = [Finding(state, weigh(own)) for (_, state), own in fluids.items()]
    unused = fluids_in_disguise(votes)
    if solids := [vote for vote in votes if vote.state == "solid" and vote not in unused]:
        verdicts, stable, higher_forms = weigh_solids(solids, cache(partial(witness.expects, solids[0].formula)))
        findings += [Finding(phase, verdict) for phase, verdict in verdicts.items() if phase != stable]
        findings.append(Finding(stable, verdicts[stable], is_recommended=not is_liquid(votes)))
        unused |= higher_forms
    return findings, unused


def _phase_row(finding: Finding, names: Mapping[str, str], scatter: Scatter, witness: DftWitness) -> Row:
    verdict, chosen = finding.verdict, finding.verdict.chosen
    name = names[chosen.formula] if chosen.state == "solid" else molecule_name(counts_of(chosen.formula))
    uncertainty, kind = scatter.uncertainty_of(verdict)
    doubt = chosen.note if chosen.action == "flag" else None
    # DFT speaks only of the ground state, and never against independent measurements that agree.
    if not doubt and finding.is_recommended and verdict.n_independent == 1:
        doubt = witness.objection_to(chosen.formula, chosen.energy, verdict.stated or 0)
    return {
        "formula": chosen.formula,
        "composition": chosen.composition,
        "state": chosen.state,
        "phase": finding.phase,
        "name": name,
        "n_atoms": atoms_in(name),
        "is_recommended": finding.is_recommended,
        "formation_energy_ev_atom": chosen.energy,
        "uncertainty_ev_atom": uncertainty,
        "uncertainty_kind": kind,
        "source": chosen.source,
        "reference": chosen.reference,
        "sources": _listed(verdict.agreeing),
        "n_independent": verdict.n_independent,
        "has_conflict": bool(verdict.conflicting),
        "conflicting_sources": _listed(verdict.conflicting) or None,
        "why": verdict.why,
        "note": "; ".join(filter(None, [chosen.note, _phosphorus_note(verdict)])) or None,
        "is_doubtful": doubt is not None,
        "doubt": doubt,
        **thermal_columns([*verdict.agreeing, *verdict.conflicting], atoms_in(name)),
    }


def _listed(votes: Sequence[Vote]) -> str:
    return ", ".join(sorted({vote.source for vote in votes}))


def _phosphorus_note(verdict: Verdict) -> str | None:
    is_unsaid = all(vote.source in (*STATE_NO_STATES, "iit") and vote.action is None for vote in verdict.agreeing)
    return WHICH_PHOSPHORUS if is_unsaid and "P" in counts_of(verdict.chosen.formula) else None


def _recommended_row(phase: Row) -> Row:
    row = {column: phase[column] for column in Recommended.model_fields}
    return row | {"phase": None} if row["phase"] == UNNAMED else row


def _measurement_rows(findings: Sequence[Finding]) -> Iterator[Row]:
    solid = {finding.verdict.chosen.formula for finding in findings if finding.is_recommended}
    ranked = [
        ((not finding.is_recommended, vote is not finding.verdict.chosen, vote.energy), vote)
        for finding in findings
        for vote in (*finding.verdict.agreeing, *finding.verdict.conflicting)
        if vote.state == "solid" and vote.formula in solid
    ]
    for own in grouped(ranked, lambda pair: (pair[1].formula, pair[1].source)).values():
        _, vote = min(own, key=lambda pair: pair[0])
        yield {
            "formula": vote.formula,
            "source": vote.source,
            "formation_energy_ev_atom": vote.energy,
            "uncertainty_ev_atom": vote.stated or vote.half_range or None,
            "phase": vote.phase,
            "correction": vote.action,
            "note": vote.note,
        }


def _evidence_rows(findings: Sequence[Finding], unused: Mapping[Vote, str]) -> Iterator[Row]:
    roles: dict[Vote, tuple[str | None, str, str | None]]
    roles = {vote: (vote.phase, "unused", reason) for vote, reason in unused.items()}
    for phase, verdict, _ in findings:  # a vote that is weighed twice keeps its role for the recommended phase
        by_role = {"conflicts": verdict.conflicting, "agrees": verdict.agreeing, "copy": verdict.copies}
        for role, votes in (by_role | {"chosen": [verdict.chosen]}).items():
            roles |= {vote: (phase, role, _role_note(vote, phase)) for vote in votes}
    for vote, (name, role, note) in roles.items():
        for report in vote.reports:
            yield {
                **{column: report[column] for column in ("formula", "state", "source", "source_part", "source_row")},
                "composition": vote.composition,
                "phase": name,
                "formation_energy_ev_atom": report["energy"],
                "uncertainty_ev_atom": report["uncertainty"],
                "reference": report["reference"],
                "verdict": role,
                "note": note,
            }


def _role_note(vote: Vote, phase: str) -> str | None:
    label = f"labelled {vote.phase}" if vote.phase not in (None, phase) else None
    return "; ".join(filter(None, [label, vote.action and f"{vote.action}: {vote.note}"])) or None
