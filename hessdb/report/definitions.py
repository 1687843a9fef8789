"""A symbol's definition, which is SQL, as mathematics."""

import ast
import re
from collections.abc import Mapping

from hessdb.report.typesetting import scientific

# A definition is SQL. These make it Python, whose parser gives its tree.
_AS_PYTHON = {
    r"CASE symbol .*? ELSE": "cases(listed, tabulated_value,",
    r"CASE WHEN": "cases(",
    r" (WHEN|THEN|ELSE) ": ", ",
    r" END\b": ")",
    r"(\w+) BETWEEN (\w+) AND": r"\2 <= \1 <=",
    r" AND ": " and ",
    r" = ": " == ",
}
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Eq: "=", ast.Lt: "<", ast.Gt: ">", ast.LtE: r"\le"}
_FUNCTIONS = {"least": r"\min", "greatest": r"\max"}


def equation_lines(sql: str, latex_of: Mapping[str, str]) -> list[str]:
    """A symbol's definition in LaTeX, a line for each case. There are none if it cannot be set as mathematics."""
    for pattern, replacement in _AS_PYTHON.items():
        sql = re.sub(pattern, replacement, sql)
    try:
        return _Equation(latex_of).lines(ast.parse(sql, mode="eval").body)
    except (SyntaxError, KeyError):
        return []


class _Equation:
    def __init__(self, latex_of: Mapping[str, str]) -> None:
        self.latex_of = latex_of

    def lines(self, node: ast.expr) -> list[str]:
        match node:
            case ast.Call(ast.Name("cases"), [*pairs, otherwise]):
                cases = zip(pairs[::2], pairs[1::2], strict=True)
                lines = [rf"{self.latex(value)} \text{{ if }} {self.latex(test)};" for test, value in cases]
                return [*lines, rf"\text{{otherwise }} {self.latex(otherwise)}"]
        return [self.latex(node)]

    def latex(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int() | float() as value):
                return scientific(value)
            case ast.Name(name):
                words = re.sub("_(k|cm3_mol)$", "", name).replace("_", " ")
                return self.latex_of.get(name, rf"\text{{{words}}}")
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.factor(operand)}"
            case ast.BinOp(left, ast.Div(), right):
                return rf"\frac{{{self.latex(left)}}}{{{self.latex(right)}}}"
            case ast.BinOp(left, ast.Mult(), right):
                return rf"{self.factor(left)} \cdot {self.factor(right)}"
            case ast.BinOp(left, sign, right):
                return f"{self.latex(left)} {_SIGNS[type(sign)]} {self.factor(right)}"
            case ast.Compare(first, signs, others):
                steps = (f" {_SIGNS[type(sign)]} {self.latex(each)}" for sign, each in zip(signs, others, strict=True))
                return self.latex(first) + "".join(steps)
            case ast.BoolOp(ast.And(), tests):
                return r" \text{ and } ".join(map(self.latex, tests))
            case ast.Call(ast.Name("pow"), [base, power]):
                raised = self.latex(base) if isinstance(base, ast.Name) else _bracketed(self.latex(base))
                return f"{{{raised}}}^{{{ast.unparse(power).replace(' ', '')}}}"
            case ast.Call(ast.Name("abs"), [operand]):
                return rf"\left|{self.latex(operand)}\right|"
            case ast.Call(ast.Name("coalesce"), options):
                return r" \text{, or if unknown } ".join(map(self.latex, options))
            case ast.Call(ast.Name("cases")):
                return _bracketed(r"\;".join(self.lines(node)))
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name] + _bracketed(", ".join(map(self.latex, arguments)))
        raise SyntaxError(ast.unparse(node))

    def factor(self, node: ast.expr) -> str:
        is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        return _bracketed(self.latex(node)) if is_sum else self.latex(node)


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"
