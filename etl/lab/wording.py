"""What a piece of text says about the values near it. Names, titles, footnotes and cells share this one vocabulary."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from hessdb.schema.chemistry.conditions import ZERO_CELSIUS_K, is_off_standard

Facts = dict[str, str]

# What holds unless something says otherwise, and the option that says so.
USUAL = {"method": "experiment", "basis": "elements", "quantity": "enthalpy", "state": "solid", "sigma": "2"}
USUAL |= {"composition": "atomic", "script": "latin", "temperature": "298.15"}
OPTIONS = {"method": "--as dft or --as experiment", "basis": "--from oxides or --from elements", "unit": "--unit"}
OPTIONS |= {"quantity": "--column", "sigma": "--sigma", "temperature": "--temperature KELVIN"}

# A temperature or a state beside one of these belongs to the sample or the apparatus, and not to the value.
PREPARATION = (
    "solvent|drop|synth|anneal|sinter|dried|calcin|fired|quench|calorim|furnace|bath|melting|boiling|debye|curie"
    r"|n[eé]el|transition|flow|atmosphere|under|\bt ?(m|b|c|n|d|g|fus|melt|trs?)\b"
)
ENERGY_WORD = r"(?<![^\W\d])((?:kilo|[km][ .]?)?(?:j(?:oules?)?|cal(?:ories?)?|ev)|ry|hartrees?|btu)(?=mol|\b)(?!\.)"
_PER_ATOM = r"(per|/|\bmole?|\bg)\W*(of\W*)?at(oms?\b|\.(?! ?%)|\)|$)|^atoms?$"
_STEPS = "solution|dissolution|reaction|combustion|mixing|fusion|oxidation|transition|hydration|decomposition"
_ERRORS = r"uncertaint|error|deviation"
_TEMPERATURE = re.compile(
    r"(?:\bat |@ ?|\bt ?= ?)?(?<![0-9.])"
    r"(?:([0-9][0-9,]*(?:\.[0-9]+)?) ?(k|[°o]? ?c)\b(?![ .]?(?:j|cal))|(29[38](?:[.,]15?)?)\b)"
)


class Sign(NamedTuple):
    topic: str
    meaning: str
    pattern: str
    unless: str = "(?!)"


# Within a topic, the first sign that is found wins.
SIGNS = [
    Sign("method", "dft", r"\b(dft|gga|lda|pbe(sol|0)?|r2scan|hse\d*|b3lyp|f?p?-?lapw|vasp|castep|wien2k|espresso)\b"),
    Sign("method", "dft", r"\b(qe|abinit|gpaw|cp2k|siesta|fhi.aims|dmol3?|onetep|openmx)\b"),
    Sign("method", "dft", r"\b(ab.initio|first.principles?|density.functional|materials project|mp(?!-)|oqmd|aflow)\b"),
    Sign("method", "estimate", r"\b(calphad|miedema|predict\w+|machine.learn\w+|extrapolated)\b"),
    Sign("method", "dft", r"\b(calcd?|calculat\w+|comput\w+|theo(r\w*)?|simulat\w+|berechnet)\b", _ERRORS),
    Sign("method", "estimate", r"\b(est|estimat\w+)\b", _ERRORS),
    Sign("method", "experiment", r"\b(exp(tl?|er\w*)?|meas\w*|obs\w*|\w*calorim\w+|dsc|dta|emf|kems|knudsen|drop)\b"),
    Sign("basis", "oxides", r"\b(from|to|wrt|vs)\W+(\w+ ){0,3}oxides\b|\box\b|(?<=[fh])ox\b|(?<=f)\W+oxides?\b"),
    Sign("basis", "elements", r"\b(from (the )?)?(elements|elem|el)\b"),
    Sign("quantity", "gibbs", r"gibbs|free\W*en|freie|libre|([δ?]\W*|\bd|\bdelta ?)[fr]? ?g(\W*f|o?\b)|\bg ?f\b"),
    Sign("quantity", "enthalpy", r"formation enthalp|(enthalp\w+|heats?) of formation|δ\W*(f\W*h|h\W*f)"),
    Sign("quantity", "other", rf"(enthalp\w+|heats?|energ\w+) of (drop.)?({_STEPS})|({_STEPS}) (enthalp|heat|energ)"),
    Sign("quantity", "other", r"([δ?]|\bd)\W*(h\W*(ds|sol|mix|r|tr|fus)|(ds|sol|mix|r|trs|fus)\W*h)"),
    Sign("quantity", "other", r"(?<!high.)entrop|heat capacity|hull|band.?gap|(total|cohesive|lattice) energ"),
    Sign("state", "fluid", r"\b(ga[sz]([ef]\w+)?|vapou?r|l[ií]q(uid\w*)?|flüssig|aqueous|molten)\b", PREPARATION),
    Sign("state", "fluid", r"(^|\()(g|l|aq)($|\))"),
    Sign("state", "solid", r"\b(solids?|crystal\w*)\b"),
    Sign("composition", "weight", r"\b(wt|weight|mass|gew)\W*(%|pct|per ?cent|fraction)|\bby (weight|mass)"),
    Sign("sigma", "3", r"\b(3 ?|three )(σ|sigma|sd|standard dev\w*)"),
    Sign("sigma", "2", r"\b(2 ?|two |twice the )(σ|sigma|s[de]m?\b|st\w+ (dev|err)\w*)|95 ?%( ?ci)?|k ?= ?2|expanded"),
    Sign(
        "sigma",
        "1",
        r"1? ?σ|\b1? ?(sigma|e?sd|sem?|st(d|andard)?\W*(dev|err|unc)\w*|std(?!\W*(enth|heat|form)))\b",
        "phase",
    ),
    Sign("script", "foreign", r"(?![\u0000-\u03ff\u1d00-\u2bff])[^\W\d]|[ά-ώ]{4}"),
]


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("∆", "δ").replace("_", " ").replace("+/-", "±")


def facts_in(text: str) -> Facts:
    text = folded(text)
    found = (sign for sign in reversed(SIGNS) if re.search(sign.pattern, text) and not re.search(sign.unless, text))
    facts = {sign.topic: sign.meaning for sign in found}
    if (kelvins := [_kelvin(match) for match in _TEMPERATURE.finditer(text)]) and not re.search(PREPARATION, text):
        facts["temperature"] = str(min(kelvins, key=is_off_standard))
    return facts


def heeded(text: str, ignored: Iterable[str]) -> str:
    """Less the words that the user has set aside. A number among them is a column's."""
    for words in (words for words in ignored if not words.isdigit()):
        text = re.sub(rf"(?<![a-z]){re.escape(folded(words))}(?![a-z])", " ", folded(text))
    return folded(text)


def objection_to(prose: str, held: Facts, ignored: Iterable[str]) -> str | None:
    """A topic on which a title, a footnote or a cell contradicts what is held."""
    prose = heeded(prose, ignored)
    topics = conflicts(facts_in(prose), held)
    if unit := held.get("unit"):
        # A lone J is more often an initial, or an entropy's.
        energies = re.findall(ENERGY_WORD, re.sub(r"\bj\b(?!\W*mol(?!\W*1?\W*k))", "", prose))
        is_other_energy = energies and energy_of(unit.partition("/")[0]) not in map(energy_of, energies)
        if is_other_energy or (re.search(_PER_ATOM, prose) and "atom" not in unit):
            topics.append("unit")
    return topics[0] if topics else None


def energy_of(word: str) -> str:
    return re.sub(r"oules?|ories?|ilo|\W", "", word.lower())


def without(text: str, *topics: str) -> str:
    """Folded text, less its temperatures and the signs of these topics."""
    signs = [sign.pattern for sign in SIGNS if sign.topic in topics]
    return re.sub("|".join([*signs, _TEMPERATURE.pattern]), " ", folded(text))


def conflicts(said: Facts, held: Facts) -> list[str]:
    """The topics on which the two disagree."""

    def differs(topic: str) -> bool:
        if topic == "temperature":
            return is_off_standard(float(said[topic]) - float(held[topic]) + float(USUAL[topic]))
        return said[topic] != held[topic]

    return [topic for topic in said if topic in held and differs(topic)]


def _kelvin(match: re.Match[str]) -> float:
    degrees = re.sub(",(?=[0-9]{3})", "", match[1] or match[3]).replace(",", ".", 1).replace(",", "")
    is_celsius = (match[2] or "").endswith("c")
    return round(float(degrees) + (ZERO_CELSIUS_K if is_celsius else 0), 6)
