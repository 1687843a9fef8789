"""Phase labels, and the state of matter that each implies."""

import re
from typing import Literal

State = Literal["solid", "gas", "liquid", "solution"]

STATE_WORDS: dict[State, set[str]] = {
    "gas": {"g", "gas", "gaseous", "vap", "vapor", "vapour"},
    "liquid": {"l", "ℓ", "lq", "liq", "liquid", "melt", "molten", "fl", "fluid"},
    "solution": {"aq", "ao", "ai", "aqueous", "sln", "soln", "solution", "dissolved"},
    "solid": {"s", "c", "cr", "cryst", "crystal", "crystalline", "solid", "am", "amorphous", "vit", "gl", "glass"},
}
GREEK_NAMES = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|sigma|tau|chi|omega"

_POLYMORPH = re.compile(r"[α-ω]['′]*\d?|II+|IV|VI+|\d+[HRC]|(?i:[bf]cc|hcp|[hl][tp]|hex|red|[a-z-]{4,})")


def _words(label: str) -> list[str]:
    return re.findall(r"[^\s,;/()\[\].]+", label)


def state_of(label: str | None) -> State:
    """A label that names no other state (`rutile`, or none at all) is a solid's."""
    words = set(_words((label or "").lower().replace("solid solution", "solid")))
    return next((state for state, names in STATE_WORDS.items() if words & names), "solid")


def is_phase_label(text: str) -> bool:
    """Whether bracketed text after a formula describes the phase, and adds no atoms."""
    words = _words(text)
    if not words or re.search(r"(?i)hydrate|doped", text.replace("anhydr", "")):
        return False
    # (C), (Cr) and (Am) could be either a state or an element.
    is_state = text not in {"C", "Cr", "Am"} and any(words[0].lower() in names for names in STATE_WORDS.values())
    is_element_list = len(words) > 1 and all(re.fullmatch("[A-Z][a-z]?", word) for word in words)
    return (is_state and not is_element_list) or all(
        _POLYMORPH.fullmatch(word) and not re.search("[a-z][A-Z]|^[A-Z]{2}[a-z]", word) for word in words
    )
