"""What to cite: all that `hessdb cite` gives, and the methods that the report repeats."""

import re
from typing import NamedTuple

from hessdb.database.citation import citation_of
from hessdb.etl.sources.common.literature import Work
from hessdb.report.reader import Reader

# fmt: off
MAO = Work(
    "mao2021", "Mao, Y. and Yang, H. and Sheng, Y. and Wang, J. and Ouyang, R. and Ye, C. and Yang, J. and Zhang, W.",
    "Prediction and Classification of Formation Energies of Binary Compounds by Machine Learning: "
    "An Approach without Crystal Structure Information", "ACS Omega", 2021, "6", "14533", "10.1021/acsomega.1c01517")
OUYANG = Work(
    "ouyang2018", "Ouyang, R. and Curtarolo, S. and Ahmetcik, E. and Scheffler, M. and Ghiringhelli, L. M.",
    "SISSO: A compressed-sensing method for identifying the best low-dimensional descriptor in an immensity of "
    "offered candidates", "Physical Review Materials", 2018, "2", "083802", "10.1103/PhysRevMaterials.2.083802")
DE_BOER = Work(
    "deboer1988", "de Boer, F. R. and others", "Cohesion in Metals: Transition Metal Alloys", "North-Holland", 1988)
XIE = Work(
    "xie2018", "Xie, T. and Grossman, J. C.",
    "Crystal Graph Convolutional Neural Networks for an Accurate and Interpretable Prediction of Material Properties",
    "Physical Review Letters", 2018, "120", "145301", "10.1103/PhysRevLett.120.145301")
# fmt: on


class References(NamedTuple):
    title: str  # of the snapshot
    bibtex: str
    works: dict[str, Work]  # by key; the snapshot's own entry is only in `bibtex`


def references(data: Reader) -> References:
    methods = [MAO, OUYANG, DE_BOER, *([XIE] if data.models("paper", "cgcnn") else [])]
    citation = citation_of(data.connection)
    bibtex = "\n\n".join([citation.bibliography, *(work.bibtex for work in methods)]) + "\n"
    return References(citation.title, bibtex, {work.key: work for work in works_in(bibtex)})


def works_in(bibtex: str | None) -> list[Work]:
    """The inverse of `Work.bibtex`."""
    works = []
    for key, body in re.findall(r"(?ms)^@(?:article|book)\{(.*?),$(.*?)^}", bibtex or ""):
        field = dict(re.findall(r"(?m)^ +(\w+) = \{+(.*?)\}+,$", body))
        venue = field.get("journal") or field["publisher"]
        place = {name: field.get(name, "") for name in ("volume", "pages", "doi")}
        works.append(Work(key, field["author"], field["title"], venue, int(field["year"]), **place))
    return works
